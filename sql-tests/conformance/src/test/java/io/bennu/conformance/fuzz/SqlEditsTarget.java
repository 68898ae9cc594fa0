package io.bennu.conformance.fuzz;

import static io.bennu.conformance.fuzz.RecordEditor.pick;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What lies behind the grammar, which few changed bytes get past. An input picks a statement of the
 * {@link Scripts}, and goes on with edits of its tokens that are likely to leave it well-formed.
 */
final class SqlEditsTarget implements FuzzTarget {
  private static final Pattern TOKEN = Pattern.compile(
      "X?'[^']*+'(?:'[^']*+')*+|\"[^\"]*+\"|\\d[\\w.]*+|[\\w$.]++|<[=>]|>=|!=|\\|\\||::|=>|\\S");

  private static final Pattern LITERAL = Pattern.compile("(?s)X?'.*|\\d.*|NULL|TRUE|FALSE");

  private static final List<String> ODD_VALUES = List.of(
      "NULL",
      "0",
      "-1",
      "2147483647",
      "-2147483648",
      "9223372036854775807",
      "-9223372036854775808",
      "99999999999999999999999999999999999999",
      "0.5",
      "1e308",
      "1e-320",
      "CAST('NaN' AS DOUBLE)",
      "CAST('1e999' AS DECIMAL)",
      "''",
      "' '",
      "'%'",
      "'\\'",
      "'('",
      "'$'",
      "'😀'",
      "X''",
      "X'00FF'",
      "TRUE",
      "?",
      "*",
      "DEFAULT",
      "ARRAY[NULL]",
      "ARRAY[1, 2]",
      "ARRAY['a']",
      "(1, 2)",
      "(SELECT 1)",
      "COUNT(*)",
      "RANK() OVER (ORDER BY 1)",
      "DATE '0001-01-01'",
      "CAST(9223372036854775807 AS TIMESTAMP)",
      "CAST(-9223372036854775808 AS DATE)",
      "INTERVAL '1' DAY",
      "CAST('a' AS CHAR(3))",
      "CAST('[1]' AS JSON)",
      "RAND()");

  /** A place, a kind of edit, and a choice within that kind. */
  private static final int EDIT_BYTES = 4;

  private static final int MOST_EDITS = 6;

  private final Scripts scripts = new Scripts();
  private final List<Line> lines = new ArrayList<>();
  private final List<String> words;
  private final List<String> functions;

  private record Line(int script, List<String> tokens) {}

  SqlEditsTarget() {
    for (Scripts.Line line : scripts.lines) {
      lines.add(new Line(
          line.script(),
          TOKEN.matcher(line.sql()).results().map(MatchResult::group).toList()));
    }
    words = lines.stream()
        .flatMap(line -> line.tokens.stream())
        .filter(token -> token.matches("[A-Z_]+|\\W{1,2}"))
        .distinct()
        .toList();
    functions = lines.stream()
        .flatMap(line -> IntStream.range(0, line.tokens.size())
            .filter(at -> isCall(line.tokens, at))
            .mapToObj(line.tokens::get))
        .distinct()
        .toList();
  }

  private static boolean isCall(List<String> tokens, int at) {
    return at + 1 < tokens.size()
        && tokens.get(at + 1).equals("(")
        && tokens.get(at).matches("[A-Z_0-9]+");
  }

  /** Each statement, with two edits that do nothing. */
  @Override
  public List<byte[]> seeds() {
    return Requests.lineNumbers(lines.size(), 2 * EDIT_BYTES);
  }

  @Override
  public boolean accepts(byte[] input) throws SQLException {
    if (input.length < Character.BYTES) {
      return false;
    }
    ByteBuffer in = ByteBuffer.wrap(input);
    int number = in.getChar() % lines.size();
    List<String> tokens = new ArrayList<>(lines.get(number).tokens);
    for (int done = 0;
        done < MOST_EDITS && in.remaining() >= EDIT_BYTES && !tokens.isEmpty();
        done++) {
      edit(
          tokens, Byte.toUnsignedInt(in.get()), Byte.toUnsignedInt(in.get()), in.getChar(), number);
    }
    return scripts.runs(lines.get(number).script, String.join(" ", tokens));
  }

  private void edit(List<String> tokens, int place, int kind, int choice, int line) {
    int at = place % tokens.size();
    int value = nearest(
        tokens,
        at,
        index ->
            LITERAL.matcher(tokens.get(index)).matches() || tokens.get(index).matches("[a-z].*"));
    int call = nearest(tokens, at, index -> isCall(tokens, index));
    List<String> neighbour = pick(lines, line + choice % 16).tokens;
    switch (kind % 10) {
      case 1, 2 -> tokens.set(value, pick(ODD_VALUES, choice));
      case 3 -> tokens.set(value, pick(neighbour, choice / 16));
      case 4 -> tokens.set(value, pick(functions, choice) + "(" + tokens.get(value) + ")");
      case 5 -> tokens.set(call, pick(functions, choice));
      case 6 ->
        tokens.set(
            value,
            term(
                neighbour,
                nearest(neighbour, choice / 16, index -> neighbour.get(index).equals("("))));
      case 7 -> tokens.set(at, pick(words, choice));
      case 8 -> tokens.subList(at, Math.min(tokens.size(), at + 1 + choice % 4)).clear();
      case 9 -> {
        tokens.subList(at, tokens.size()).clear();
        int same = at == 0 ? -1 : neighbour.indexOf(tokens.get(at - 1));
        tokens.addAll(neighbour.subList(same + 1, neighbour.size()));
      }
      default -> {}
    }
  }

  /** The first place from this one on that passes, going round. Failing that, this one. */
  private static int nearest(List<String> tokens, int from, IntPredicate test) {
    return IntStream.range(from, from + tokens.size())
        .map(at -> at % tokens.size())
        .filter(test)
        .findFirst()
        .orElse(from % tokens.size());
  }

  /** The brackets that open here, with any function's name before them. */
  private static String term(List<String> tokens, int open) {
    int end = open;
    for (int depth = 0; end < tokens.size() && (end == open || depth > 0); end++) {
      depth += tokens.get(end).equals("(") ? 1 : tokens.get(end).equals(")") ? -1 : 0;
    }
    boolean named = open > 0
        && isCall(tokens, open - 1)
        && !tokens.get(open - 1).matches("IN|AS|FROM|VALUES|AND|OR|WHERE");
    return String.join(" ", tokens.subList(named ? open - 1 : open, end));
  }
}
