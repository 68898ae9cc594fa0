package io.bennu.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.engine.QuietLog;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(QuietLog.class)
class LeadTest {
  @Test
  void runsAtHalfSpeedWhateverTheSystemsClockDoes() {
    AtomicLong nanos = new AtomicLong();
    Lead lead = new Lead(nanos::get);
    assertThat(lead.advance(900_000, 0)).isEqualTo(900_000);
    nanos.addAndGet(TimeUnit.SECONDS.toNanos(10));
    assertThat(lead.advance(900_000, 500_000)).isEqualTo(905_000);

    lead.end();
    nanos.addAndGet(TimeUnit.SECONDS.toNanos(10));
    assertThat(lead.advance(2_000_000, 0)).isEqualTo(2_000_000);
  }
}
