package io.bennu.planner.function;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.functions.Library;
import io.bennu.planner.expr.Comparisons;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.LibraryCalls;
import io.bennu.planner.expr.Literals;
import io.bennu.planner.expr.Operators;
import io.bennu.planner.expr.Types;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlKind;

/**
 * The built-in functions by name: those of the {@link Library}, and those that stand for others.
 */
public final class Functions {
  private static final DataType TIME = DataType.of(TypeKind.TIME);

  /** The functions that give the statement's start time, each in its type. */
  private static final Map<String, DataType> CLOCKS = Map.of(
      "NOW", DataType.DATE,
      "CURRENT_DATE", DataType.DATE,
      "CURRENT_TIME", TIME,
      "LOCALTIME", TIME,
      "CURRENT_TIMESTAMP", DataType.TIMESTAMP,
      "LOCALTIMESTAMP", DataType.TIMESTAMP);

  /** Other names for functions. Phoenix's TRUNC rounds down, also below zero. */
  private static final Map<String, String> SYNONYMS = Map.ofEntries(
      Map.entry("CHAR_LENGTH", "LENGTH"),
      Map.entry("CHARACTER_LENGTH", "LENGTH"),
      Map.entry("CHAR", "CHR"),
      Map.entry("STRPOS", "INSTR"),
      Map.entry("BTRIM", "TRIM"),
      Map.entry("TRANSLATE3", "TRANSLATE"),
      Map.entry("CEILING", "CEIL"),
      Map.entry("TRUNC", "FLOOR"),
      Map.entry("POW", "POWER"),
      Map.entry("DAY", "DAYOFMONTH"),
      Map.entry("CARDINALITY", "ARRAY_LENGTH"),
      Map.entry("NVL", "COALESCE"),
      Map.entry("IFNULL", "COALESCE"),
      Map.entry("RANDOM", "RAND"),
      Map.entry("UUID", "RANDOM_UUID"),
      Map.entry("GEN_RANDOM_UUID", "RANDOM_UUID"));

  /** Functions that never make empty text out of other text. */
  private static final Set<String> NEVER_EMPTY =
      Set.of("UPPER", "LOWER", "INITCAP", "REVERSE", "SUBSTR", "ARRAY_ELEM", "GREATEST", "LEAST");

  private static final Map<String, Operators.Builder> TABLE = new HashMap<>();

  static {
    define("COALESCE", 1, Integer.MAX_VALUE, x -> Operators.build(SqlKind.COALESCE, x));
    define("NULLIF", 2, 2, Functions::nullIf);
    define("MOD", 2, 2, x -> Operators.build(SqlKind.MOD, x));
    define("CONCAT", 1, Integer.MAX_VALUE, Operators::concat);
    define("CONCAT_WS", 2, Integer.MAX_VALUE, Functions::concatSeparated);
    define("INVERT", 1, 1, x -> x.get(0));
    define("DATE_TRUNC", 2, 2, x -> roundDate("FLOOR", x.get(1), x.get(0)));
    for (String name : List.of(CurrentUser.NAME, "SESSION_USER", "USER")) {
      define(name, 0, 0, x -> CurrentUser.call());
    }
    define("PI", 0, 0, x -> Literals.of(Math.PI));
    define("RAND", 0, 1, RandomCalls::number);
    define("RANDOM_UUID", 0, 0, x -> RandomCalls.uuid());
  }

  private Functions() {}

  /** One name for a function and all its synonyms. */
  public static String usualName(String written) {
    return SYNONYMS.getOrDefault(written, written);
  }

  /** In Phoenix mode, a function gives NULL in the place of empty text. */
  public static Optional<Operators.Builder> find(String written, boolean phoenixMode, ZoneId zone) {
    String name = usualName(written);
    if (name.equals(LastCommit.NAME)) {
      return Optional.of(checked(name, 0, 0, none -> LastCommit.call(phoenixMode, zone)));
    } else if (TABLE.containsKey(name) || !Library.isPublic(name)) {
      return Optional.ofNullable(TABLE.get(name));
    }
    return Optional.of(given -> {
      List<Expr> operands = new ArrayList<>(given);
      for (int i = 1; i < operands.size(); i++) {
        operands.set(i, argument(name, i, operands.get(i), phoenixMode, zone));
      }
      Expr call = LibraryCalls.build(name, operands);
      DataType result = call.type().isArray() ? call.type().elementType() : call.type();
      return phoenixMode && result.kind() == TypeKind.VARCHAR && !NEVER_EMPTY.contains(name)
          ? LibraryCalls.build("NULL_IF_EMPTY", call)
          : call;
    });
  }

  /** Replaces the literals whose meaning depends on the client. */
  private static Expr argument(
      String function, int index, Expr operand, boolean phoenixMode, ZoneId zone) {
    if (index != 2 || !(operand instanceof Expr.Literal literal)) {
      return operand;
    } else if (function.startsWith("TO_")
        && "LOCAL".equalsIgnoreCase(String.valueOf(literal.value()))) {
      return Literals.of(zone.getId());
    }
    return phoenixMode && function.endsWith("REPLACE") && literal.value() == null
        ? Literals.of("")
        : operand;
  }

  /** Whether the function's value can change within one execution. */
  public static boolean isVolatile(String written) {
    return usualName(written).startsWith("RAND");
  }

  /** The type in which the function gives the statement's start time, if that is what it does. */
  public static Optional<DataType> clockType(String name) {
    return Optional.ofNullable(CLOCKS.get(name));
  }

  /** LIKE over text, a pattern and an escape character. */
  public static Expr like(List<Expr> operands, boolean ignoreCase) {
    List<Expr> texts = operands.stream()
        .map(operand -> Types.require(operand, DataType.VARCHAR, "LIKE"))
        .map(text -> ignoreCase ? LibraryCalls.build("LOWER", text) : text)
        .toList();
    return new Expr.Call(Operator.LIKE, texts, DataType.BOOLEAN);
  }

  /** The standard's FLOOR or CEIL of a date, which keeps its type. */
  public static Expr roundDate(String function, Expr date, Expr unit) {
    Expr rounded = LibraryCalls.build(
        function,
        Types.settle(date, DataType.TIMESTAMP),
        Types.require(unit, DataType.VARCHAR, "A unit of time"));
    return Types.convert(rounded, Types.unbounded(rounded.operands().get(0).type()));
  }

  /** Cuts a date's fraction of a second to this many digits, from 0 to 9. */
  public static Expr keepDigits(Expr date, int digits) {
    Expr unit = Literals.of(digits > 3 ? "NANOSECOND" : "MILLISECOND");
    Expr step = Literals.of(DataType.powerOfTen((digits > 3 ? 9 : 3) - digits));
    return Types.convert(LibraryCalls.build("FLOOR", date, unit, step), date.type());
  }

  private static void define(String name, int least, int most, Operators.Builder builder) {
    TABLE.put(name, checked(name, least, most, builder));
  }

  private static Operators.Builder checked(
      String name, int least, int most, Operators.Builder builder) {
    return operands -> {
      if (operands.size() < least || operands.size() > most) {
        throw LibraryCalls.wrongCount(name, operands);
      }
      return builder.build(operands);
    };
  }

  /** One within another becomes a further branch, where repeating it would double the size. */
  private static Expr nullIf(List<Expr> operands) {
    Expr given = operands.get(0);
    List<Expr> branches = new ArrayList<>(onlyBlanksOut(given) ? given.operands() : List.of(given));
    Expr value = branches.remove(branches.size() - 1);
    branches.add(Comparisons.compare(Operator.EQUAL, value, operands.get(1)));
    branches.add(Literals.NULL);
    branches.add(Types.settleLike(value, operands.get(1).type()));
    return Operators.build(SqlKind.CASE, branches);
  }

  /** Whether it is a CASE that gives either NULL or, as it is, the value of its ELSE. */
  private static boolean onlyBlanksOut(Expr value) {
    List<Expr> parts = value.operands();
    return Exprs.is(value, Operator.CASE)
        && value.type().equals(parts.get(parts.size() - 1).type())
        && IntStream.range(0, parts.size() / 2).allMatch(i -> Exprs.isNull(parts.get(2 * i + 1)));
  }

  private static Expr concatSeparated(List<Expr> operands) {
    List<Expr> texts =
        operands.stream().skip(1).map(each -> Operators.concat(List.of(each))).toList();
    return LibraryCalls.build("ARRAY_TO_STRING", LibraryCalls.array(texts), operands.get(0));
  }
}
