package io.bennu.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.stream.Stream;

/** What one run of the command did. */
record Run(int status, String out, String err) {
  static Run bennu(String... args) {
    return withInput(new byte[0], args);
  }

  static Run bennu(List<String> start, String... rest) {
    return bennu(Stream.concat(start.stream(), Stream.of(rest)).toArray(String[]::new));
  }

  static Run withInput(byte[] input, String... args) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    int status = Main.run(new ByteArrayInputStream(input), out, err, args);
    return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** The output of a run that must have succeeded. */
  String output() {
    assertThat(status).as(err).isZero();
    return out;
  }

  /** The one error line of a run that must have failed. */
  String error() {
    assertThat(status).as(out + err).isOne();
    assertThat(err).matches("((Note:|Skipped) .*\\R)*bennu: .* \\(SQLState \\w{5}\\)\\R");
    return err;
  }
}
