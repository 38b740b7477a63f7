package org.odpskit.engine.sql.function.builtin;

import static java.util.stream.Collectors.joining;
import static org.odpskit.engine.sql.function.Rule.table;
import static org.odpskit.engine.sql.function.builtin.Checks.constant;
import static org.odpskit.engine.sql.function.builtin.Checks.constantAtLeast;
import static org.odpskit.engine.sql.function.builtin.Checks.elementType;
import static org.odpskit.engine.sql.function.builtin.Checks.wrongType;
import static org.odpskit.engine.value.Types.ANY;
import static org.odpskit.engine.value.Types.BIGINT;
import static org.odpskit.engine.value.Types.INT;
import static org.odpskit.engine.value.Types.STRING;
import static org.odpskit.engine.value.Types.array;
import static org.odpskit.engine.value.Types.struct;

import com.aliyun.odps.type.MapTypeInfo;
import com.aliyun.odps.type.StructTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.odpskit.engine.sql.function.Call;
import org.odpskit.engine.sql.function.Rule;
import org.odpskit.engine.sql.plan.Expr;

/** Functions that turn a row into rows. Each gives an array of structs, whose fields are its columns. */
final class TableFunctions {
    static final List<Rule> RULES = List.of(
            table("explode").takes(ANY).translate(TableFunctions::explode),
            table("posexplode").takes(ANY).translate(TableFunctions::explodeWithPositions),
            table("inline").takes(ANY).translate(TableFunctions::inline),
            table("stack").takes(BIGINT, ANY).rest(ANY).translate(TableFunctions::stack),
            table("trans_array").takes(BIGINT, STRING, ANY).rest(ANY).translate(TableFunctions::splitIntoRows),
            table("trans_cols").takes(BIGINT, ANY).rest(ANY).translate(TableFunctions::columnsIntoRows),
            table("json_tuple")
                    .takes(STRING, STRING)
                    .rest(STRING)
                    .translate(call -> tuple(
                            call,
                            1,
                            (json, key) -> JsonFunctions.getObject(
                                    call, json.get(0), call.java(STRING, List.of(key), a -> "$." + a.string(0))))),
            table("parse_url_tuple")
                    .takes(STRING, STRING)
                    .rest(STRING)
                    .translate(call -> tuple(call, 1, (url, key) -> urlPart(call, url.get(0), key))),
            table("keyvalue_tuple")
                    .takes(STRING, STRING, STRING, STRING)
                    .rest(STRING)
                    .translate(call -> tuple(
                            call,
                            3,
                            (text, key) -> SubstringFunctions.valueOfKey(
                                    call, List.of(text.get(0), text.get(1), text.get(2), key)))));

    private TableFunctions() {}

    private static Expr explode(Call call) {
        if (call.arg(0).type() instanceof MapTypeInfo) {
            return MapFunctions.entries(call, 0);
        }
        TypeInfo row = struct(List.of("col"), List.of(elementType(call, 0)));
        return LambdaFunctions.transform(call, call.arg(0), value -> Expr.struct(row, List.of(value)));
    }

    private static Expr explodeWithPositions(Call call) {
        TypeInfo row = struct(List.of("pos", "val"), List.of(INT, elementType(call, 0)));
        return call.sql(array(row), "list_transform($1, lambda e, i: {f0: i - 1, f1: e})", call.arg(0));
    }

    private static Expr inline(Call call) {
        if (!(elementType(call, 0) instanceof StructTypeInfo)) {
            throw wrongType(call, 0, "an ARRAY of structs");
        }
        return call.arg(0);
    }

    private static Expr stack(Call call) {
        long rows = constantAtLeast(call, 0, 1);
        List<Expr> values = call.args().subList(1, call.size());
        if (values.size() % rows != 0) {
            throw call.refuse(
                    values.size() + " values do not fill " + rows + " rows.", "Add NULL for those that are missing.");
        }
        return rows(call, Lists.partition(values, (int) (values.size() / rows)));
    }

    /** Rows of expressions, of which those in one column get one type. */
    private static Expr rows(Call call, List<List<Expr>> rows) {
        List<List<Expr>> columns = IntStream.range(0, rows.get(0).size())
                .mapToObj(column ->
                        call.unify(rows.stream().map(row -> row.get(column)).toList()))
                .toList();
        return ArrayFunctions.of(
                call,
                IntStream.range(0, rows.size())
                        .mapToObj(row -> StructFunctions.of(
                                columns.stream().map(column -> column.get(row)).toList()))
                        .toList());
    }

    private static int keyCount(Call call, int columns) {
        long keys = constantAtLeast(call, 0, 0);
        if (keys > columns) {
            throw call.refuse(
                    call.name() + " is told of " + keys + " keys, and has " + columns + " columns.",
                    "Lower its first argument.");
        }
        return (int) keys;
    }

    /** The keys are repeated, and the other columns are split side by side. The longest decides the number of rows. */
    private static Expr splitIntoRows(Call call) {
        List<Expr> columns = new ArrayList<>(call.args().subList(2, call.size()));
        int keys = keyCount(call, columns.size());
        String separator = (String) constant(call, 1);
        if (separator.isEmpty()) {
            throw call.refuse("The separator of trans_array is empty.", "Give one such as ','.");
        }
        columns.subList(keys, columns.size()).replaceAll(column -> call.coerce(column, STRING));
        Expr row = StructFunctions.of(columns);
        if (keys == columns.size()) {
            return oneRow(call, row);
        }
        String parts = IntStream.range(keys, columns.size())
                .mapToObj(i -> "coalesce(string_split(r.f" + i + ", $2), [NULL])")
                .collect(joining(", "));
        String fields = IntStream.range(0, columns.size())
                .mapToObj(i -> "f" + i + ": " + (i < keys ? "r.f" + i : "z[" + (i - keys + 1) + "]"))
                .collect(joining(", "));
        return call.sql(
                array(row.type()),
                "invoke(lambda r: list_transform(list_zip(" + parts + "), lambda z: {" + fields + "}), $1)",
                row,
                call.arg(1));
    }

    /** A row for each column after the keys: its number from 1, the keys and its value. */
    private static Expr columnsIntoRows(Call call) {
        int keys = keyCount(call, call.size() - 1);
        List<Expr> values = call.args().subList(1 + keys, call.size());
        List<List<Expr>> rows = new ArrayList<>();
        for (int i = 0; i < Math.max(1, values.size()); i++) {
            List<Expr> row = new ArrayList<>(List.of(Expr.constant(i + 1L, BIGINT)));
            row.addAll(call.args().subList(1, 1 + keys));
            values.stream().skip(i).findFirst().ifPresent(row::add);
            rows.add(row);
        }
        return rows(call, rows);
    }

    /** One row, with a STRING for each key that follows the first arguments. */
    private static Expr tuple(Call call, int firstKey, BiFunction<List<Expr>, Expr, Expr> value) {
        TypeInfo row = StructFunctions.numbered("c", 0, Collections.nCopies(call.size() - firstKey, STRING));
        return oneRow(
                call,
                call.let(
                        call.args().subList(0, firstKey),
                        first -> Expr.struct(
                                row,
                                call.args().stream()
                                        .skip(firstKey)
                                        .map(key -> value.apply(first, key))
                                        .toList())));
    }

    private static Expr oneRow(Call call, Expr row) {
        return call.sql(array(row.type()), Expr.Native.ONE_ELEMENT, row);
    }

    /** @param name as in HOST or QUERY:id */
    private static Expr urlPart(Call call, Expr url, Expr name) {
        if (name.value() instanceof String text) {
            return UrlFunctions.part(
                    call,
                    Stream.concat(
                                    Stream.of(url),
                                    Arrays.stream(text.split(":", 2)).map(part -> Expr.constant(part, STRING)))
                            .toList());
        }
        return call.java(STRING, List.of(url, name), a -> {
            String[] partAndKey = a.string(1).split(":", 2);
            return UrlFunctions.part(a.string(0), partAndKey[0], partAndKey.length > 1 ? partAndKey[1] : null);
        });
    }
}
