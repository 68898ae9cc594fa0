package io.bennu.conformance.copy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.cli.Main;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.stream.Stream;

/** What one run of {@code bennu copy} did. */
record Copy(int status, String out, String err) {
  static Copy run(String... arguments) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    String[] all = Stream.concat(Stream.of("copy"), Stream.of(arguments)).toArray(String[]::new);
    int status = Main.run(InputStream.nullInputStream(), out, err, all);
    return new Copy(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  String output() {
    assertThat(status).as(out + err).isZero();
    return out;
  }

  String error() {
    assertThat(status).as(out + err).isOne();
    return err;
  }
}
