package io.bennu.parser;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import java.util.HashMap;
import java.util.Map;

/** The spellings of types, in DDL and in CAST. */
public final class TypeNames {
  /** Stands for a precision or scale that was not written. */
  public static final int ABSENT = -1;

  private static final Map<String, TypeKind> KINDS = new HashMap<>(Map.of(
      "INT", TypeKind.INTEGER,
      "TEXT", TypeKind.VARCHAR,
      "CHARACTER", TypeKind.CHAR,
      "REAL", TypeKind.FLOAT,
      "NUMERIC", TypeKind.DECIMAL,
      "DEC", TypeKind.DECIMAL,
      "CLOB", TypeKind.VARCHAR,
      "BLOB", TypeKind.VARBINARY));

  static {
    for (TypeKind kind : TypeKind.values()) {
      KINDS.put(kind.name(), kind);
    }
    // What Spark and other tools write for a database that they do not know.
    KINDS.putAll(Map.of(
        "BIT", TypeKind.BOOLEAN,
        "BYTE", TypeKind.TINYINT,
        "NCHAR", TypeKind.CHAR,
        "NVARCHAR", TypeKind.VARCHAR,
        "NCLOB", TypeKind.VARCHAR,
        "LONGVARCHAR", TypeKind.VARCHAR,
        "LONGVARBINARY", TypeKind.VARBINARY));
    KINDS.remove(TypeKind.ARRAY.name());
  }

  /** The spellings of several words, and the one word that means the same. */
  private static final Map<String, String> PHRASES = Map.of(
      "CHARACTER VARYING", "VARCHAR",
      "CHAR VARYING", "VARCHAR",
      "CHARACTER LARGE OBJECT", "CLOB",
      "BINARY VARYING", "VARBINARY",
      "BINARY LARGE OBJECT", "BLOB",
      "DOUBLE PRECISION", "DOUBLE");

  private static final int FLOAT_BITS = 24;
  private static final int DOUBLE_BITS = 53;

  /** A type, and the precision that was written for it or {@link #ABSENT}. */
  public record Written(DataType type, int precision) {}

  private TypeNames() {}

  /** Reads the whole text as a type. */
  public static Written parse(String spelling) {
    try {
      SqlText text = new SqlText(spelling, false);
      Grammar grammar = new Grammar(text, new Tokens(text));
      Written written = written(grammar);
      grammar.expectEnd();
      return written;
    } catch (BennuException e) {
      throw e.error() == SqlError.SYNTAX
          ? SqlError.SYNTAX.with(Values.toSql(spelling) + " is not a type.", e)
          : e;
    }
  }

  /** Reads the type that comes next. */
  static DataType read(Grammar grammar) {
    return written(grammar).type();
  }

  private static Written written(Grammar grammar) {
    if (!grammar.atName() || grammar.at("PRIMARY")) {
      throw grammar.expected("a type");
    }
    String name = name(grammar);
    int precision = ABSENT;
    int scale = ABSENT;
    if (grammar.accept("(")) {
      precision = grammar.wholeNumber();
      scale = grammar.accept(",") ? grammar.wholeNumber() : scale;
      grammar.expect(")");
    }
    grammar.accept("WITHOUT", "TIME", "ZONE");
    if (grammar.at("WITH", "TIME") || grammar.at("WITH", "LOCAL")) {
      throw SqlError.UNSUPPORTED.with(
          "A type with a time zone is not supported. Store UTC in a TIMESTAMP.");
    }
    DataType type = resolve(name, precision, scale);
    while (grammar.at("ARRAY") || grammar.at("[")) {
      grammar.accept("ARRAY");
      // As in Phoenix, a size says what to expect and limits nothing.
      if (grammar.accept("[") && !grammar.accept("]")) {
        grammar.wholeNumber();
        grammar.expect("]");
      }
      type = DataType.arrayOf(type);
    }
    return new Written(type, precision);
  }

  private static String name(Grammar grammar) {
    for (Map.Entry<String, String> phrase : PHRASES.entrySet()) {
      if (grammar.accept(phrase.getKey().split(" ", -1))) {
        return phrase.getValue();
      }
    }
    return grammar.name();
  }

  static boolean isKnown(String name) {
    return KINDS.containsKey(name);
  }

  public static DataType resolve(String name, int precision, int scale) {
    TypeKind kind = KINDS.get(name);
    if (kind == null) {
      throw SqlError.UNSUPPORTED.with("Type " + name + " is not supported. Use a type such as "
          + "VARCHAR, BIGINT, DOUBLE, DECIMAL, BOOLEAN, TIMESTAMP or VARBINARY.");
    }
    if (precision == ABSENT || (name.equals("BIT") && precision == 1 && scale == ABSENT)) {
      return new DataType(kind, kind == TypeKind.CHAR || kind == TypeKind.BINARY ? 1 : 0, 0);
    }
    if (kind.category() == TypeKind.Category.TEMPORAL && scale == ABSENT) {
      return temporal(kind, precision);
    }
    if (name.equals("FLOAT") && precision > 0 && precision <= DOUBLE_BITS && scale == ABSENT) {
      return precision <= FLOAT_BITS ? DataType.of(kind) : DataType.DOUBLE;
    }
    boolean sized = switch (kind.category()) {
      case DECIMAL, TEXT, BINARY -> kind != TypeKind.JSON;
      default -> false;
    };
    if (!sized) {
      throw SqlError.UNSUPPORTED.with(
          "A precision for " + name + " is not supported. Leave out (" + precision + ").");
    }
    if (precision == 0) {
      throw SqlError.INVALID_SQL.with(name + "(0) is not a type. Give it a size of at least 1.");
    }
    return new DataType(kind, precision, scale == ABSENT ? 0 : scale);
  }

  /** The precision asks for at least that many digits of a second. */
  private static DataType temporal(TypeKind kind, int precision) {
    int digits = kind.signed() == TypeKind.TIMESTAMP ? 9 : 3;
    if (precision > digits) {
      throw SqlError.UNSUPPORTED.with(
          "%s(%d) is not supported, as a %s holds %d digits of a second. Use TIMESTAMP, which holds 9."
              .formatted(kind, precision, kind, digits));
    }
    return DataType.of(kind);
  }
}
