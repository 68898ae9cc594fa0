package io.bennu.cli;

import io.bennu.parser.Secrets;
import java.time.Instant;
import org.jline.reader.impl.history.DefaultHistory;

/** The shell's history, which keeps no input that may hold a password. */
final class DiscreetHistory extends DefaultHistory {
  @Override
  public void add(Instant time, String line) {
    if (!Secrets.areIn(line)) {
      super.add(time, line);
    }
  }
}
