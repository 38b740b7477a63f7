package org.odpskit.engine.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class ZoneOffsetsTest {
    @Test
    void anOffsetThatIsGivenHoldsForTheInstantAndForTheLocalTimeInEveryZone() {
        Random random = new Random(1);
        List<String> wrong = new ArrayList<>();
        int given = 0;
        for (String id : new TreeSet<>(ZoneId.getAvailableZoneIds())) {
            ZoneId zone = ZoneId.of(id);
            for (int i = 0; i < 300; i++) {
                long millis = random.nextLong(ZoneOffsets.startOf(1890), ZoneOffsets.startOf(2100));
                ZoneOffsetTransition change = zone.getRules().nextTransition(Instant.ofEpochMilli(millis));
                if (change != null && random.nextBoolean()) {
                    millis = (change.toEpochSecond() + 1800L * random.nextInt(-60, 60)) * 1000;
                }
                long offset = ZoneOffsets.of(zone).at(millis);
                if (offset != ZoneOffsets.NONE) {
                    given++;
                    if (!holds(zone, millis, ZoneOffset.ofTotalSeconds((int) (offset / 1000)))) {
                        wrong.add(id + " " + Instant.ofEpochMilli(millis));
                    }
                }
            }
        }
        assertThat(wrong).isEmpty();
        assertThat(given).isGreaterThan(150 * ZoneId.getAvailableZoneIds().size());
    }

    private static boolean holds(ZoneId zone, long millis, ZoneOffset offset) {
        Instant instant = Instant.ofEpochMilli(millis);
        List<ZoneOffset> only = List.of(offset);
        // The older calendar lists changes up to 2037, and is wrong about Windhoek after that.
        return zone.getRules().getOffset(instant).equals(offset)
                && (millis >= ZoneOffsets.startOf(2037)
                        || TimeZone.getTimeZone(zone).getOffset(millis) == offset.getTotalSeconds() * 1000)
                && zone.getRules()
                        .getValidOffsets(LocalDateTime.ofInstant(instant, offset))
                        .equals(only)
                && zone.getRules()
                        .getValidOffsets(LocalDateTime.ofInstant(instant, ZoneOffset.UTC))
                        .equals(only);
    }
}
