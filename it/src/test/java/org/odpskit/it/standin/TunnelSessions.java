package org.odpskit.it.standin;

import com.aliyun.odps.commons.proto.ProtobufRecordStreamReader;
import com.aliyun.odps.commons.proto.ProtobufRecordStreamWriter;
import com.aliyun.odps.data.Record;
import com.aliyun.odps.tunnel.io.CompressOption;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.odpskit.engine.table.Partition;
import org.odpskit.engine.table.TableName;

/** Tunnel's uploads and downloads. Decoding a block verifies its checksums. */
final class TunnelSessions {
    private final Tables tables;
    private final Map<String, UploadSession> uploads = new HashMap<>();
    private final Map<String, List<Record>> downloads = new HashMap<>();
    private final Set<String> committed = new HashSet<>();

    private record UploadSession(boolean overwrite, Map<Long, List<Record>> blocks) {}

    TunnelSessions(Tables tables) {
        this.tables = tables;
    }

    Reply answer(Call call) throws IOException {
        StoredTable table = tables.get(new TableName(call.part(0), call.part(2)));
        Partition partition = Partition.parse(call.query().getOrDefault("partition", ""));
        List<Record> rows = table.rows(partition);
        if (call.has("downloads")) {
            String id = "download" + downloads.size();
            downloads.put(id, rows);
            return Reply.json(Map.of(
                    "DownloadID", id, "Status", "normal", "RecordCount", rows.size(), "Schema", table.schemaAsJson()));
        }
        if (call.has("downloadid")) {
            return send(table, call);
        }
        String id = call.query().getOrDefault("uploadid", "upload" + uploads.size());
        UploadSession upload =
                uploads.computeIfAbsent(id, key -> new UploadSession(call.has("overwrite"), new TreeMap<>()));
        if (call.has("uploadid") && !call.method().equals("GET")) {
            if (committed.contains(id)) {
                throw new Refusal(409, "StatusConflict", "The upload is committed already");
            }
            if (call.has("blockid")) {
                upload.blocks().put(Long.valueOf(call.query().get("blockid")), receive(table, call));
            } else {
                table.write(
                        partition,
                        upload.blocks().values().stream().flatMap(List::stream).toList(),
                        upload.overwrite());
                committed.add(id);
            }
        }
        return Reply.json(Map.of(
                "UploadID",
                id,
                "Status",
                committed.contains(id) ? "closed" : "normal",
                "Schema",
                table.schemaAsJson(),
                "UploadedBlockList",
                upload.blocks().keySet().stream()
                        .map(block -> Map.of("BlockID", block))
                        .toList()));
    }

    private static List<Record> receive(StoredTable table, Call call) throws IOException {
        CompressOption compression = call.header("Content-Encoding").equals("deflate") ? new CompressOption() : null;
        List<Record> rows = new ArrayList<>();
        try (var block =
                new ProtobufRecordStreamReader(table.schema(), new ByteArrayInputStream(call.body()), compression)) {
            for (Record row = block.read(); row != null; row = block.read()) {
                rows.add(row);
            }
        }
        return rows;
    }

    private Reply send(StoredTable table, Call call) throws IOException {
        String[] range = call.query().get("rowrange").replaceAll("[()]", "").split(",");
        int start = Integer.parseInt(range[0]);
        boolean deflate = call.header("Accept-Encoding").equals("deflate");
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (var block = new ProtobufRecordStreamWriter(table.schema(), bytes, deflate ? new CompressOption() : null)) {
            for (Record row :
                    downloads.get(call.query().get("downloadid")).subList(start, start + Integer.parseInt(range[1]))) {
                block.write(row);
            }
        }
        Reply reply = Reply.of(bytes.toByteArray());
        return deflate ? reply.with("Content-Encoding", "deflate") : reply;
    }
}
