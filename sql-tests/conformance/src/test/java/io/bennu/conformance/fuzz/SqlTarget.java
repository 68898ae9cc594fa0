package io.bennu.conformance.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.SQLException;
import java.util.List;

/**
 * The lexer and the grammar. An input is the number of one of the {@link Scripts}, and any text.
 */
final class SqlTarget implements FuzzTarget {
  private final Scripts scripts = new Scripts();

  @Override
  public List<byte[]> seeds() {
    return scripts.lines.stream()
        .map(line -> Requests.numbered(line.script(), line.sql().getBytes(UTF_8)))
        .toList();
  }

  @Override
  public boolean accepts(byte[] input) throws SQLException {
    return input.length > 0
        && scripts.runs(
            Byte.toUnsignedInt(input[0]), new String(input, 1, input.length - 1, UTF_8));
  }
}
