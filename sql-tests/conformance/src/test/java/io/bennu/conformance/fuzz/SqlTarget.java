package io.bennu.conformance.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * The lexer and the grammar. An input is the number of one of the {@link Scripts}, and any text.
 */
final class SqlTarget implements FuzzTarget {
  private final Scripts scripts = new Scripts();

  @Override
  public List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    for (int script = 0; script < scripts.statements.size(); script++) {
      for (String sql : scripts.statements.get(script)) {
        seeds.add(Requests.numbered(script, sql.getBytes(UTF_8)));
      }
    }
    return seeds;
  }

  @Override
  public boolean accepts(byte[] input) throws SQLException {
    return input.length > 0
        && scripts.runs(
            Byte.toUnsignedInt(input[0]) % scripts.statements.size(),
            new String(input, 1, input.length - 1, UTF_8));
  }
}
