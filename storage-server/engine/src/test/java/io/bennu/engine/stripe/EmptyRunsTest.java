package io.bennu.engine.stripe;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.blob.Window;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class EmptyRunsTest {
  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aSeriesWhoseRunsFallShortOfItsCountEnds() {
    ByteWriter out = new ByteWriter(32);
    out.putCount(5);
    out.putCount(1);
    Bits.write(new long[] {0}, 0, 1, out);
    Bits.write(new long[] {7}, 0, 1, out);
    out.reserve(Window.SLACK);
    assertThatThrownBy(() -> new Series(new ByteReader(out.toArray())).sum(5))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> new Series(new ByteReader(out.toArray())).read(0, 5, new long[5], 0))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }
}
