package io.bennu.api.vector;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PackedLongsTest {
  private static final long DAY = 86_400_000;

  @Test
  void wholeDaysTakeTwoBytes() {
    check(2, 19_000 * DAY, -400 * DAY, 0, 19_001 * DAY, 7 * DAY);
    check(2, 5, 5 + 65_535 * DAY, 5 + DAY);
  }

  @Test
  void otherDistancesKeepTheirWidth() {
    check(8, 0, 65_536 * DAY, DAY);
    check(8, 0, 900 * DAY, 30 * DAY + 1);
    check(8, Long.MIN_VALUE / DAY * DAY, 0, Long.MAX_VALUE / DAY * DAY);
    check(4, 0, 49 * DAY, DAY);
  }

  private static void check(int bytesEach, long... values) {
    int count = values.length;
    ByteWriter out = new ByteWriter(0);
    PackedLongs.write(values, count, out);
    ByteReader in = new ByteReader(out.toArray());
    PackedLongs packed = PackedLongs.read(in, count);
    assertThat(in.hasMore()).isFalse();
    assertThat(packed.byteSize(1)).isEqualTo(bytesEach);
    assertThat(IntStream.range(0, count).mapToLong(packed::get).toArray()).isEqualTo(values);

    long[] rest = Arrays.copyOfRange(values, 1, count);
    LongVector vector = new LongVector(packed, 1, rest.length, new long[rest.length], null);
    assertThat(vector.values()).isEqualTo(rest);
    assertThat(vector.canSum(rest.length)).isEqualTo(bytesEach == 4);
    int[] found = new int[count];
    assertThat(Arrays.copyOf(found, packed.from(1).select(rest.length, 0, 7 * DAY, true, found)))
        .isEqualTo(IntStream.range(0, rest.length)
            .filter(i -> rest[i] >= 0 && rest[i] <= 7 * DAY)
            .toArray());
  }
}
