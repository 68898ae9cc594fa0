package io.bennu.planner.expr;

import io.bennu.api.Lists;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.TypeKind.Category;
import java.util.List;

/** The rules for converting between types. */
public final class Types {
  /** The type of a question mark or NULL until its use settles it. Left open, it is text. */
  public static final DataType OPEN = new DataType(TypeKind.VARCHAR, Integer.MAX_VALUE, 0);

  /** The type of an ARRAY[...] that holds nothing but question marks and NULLs. */
  static final DataType OPEN_ARRAY = DataType.arrayOf(OPEN);

  private Types() {}

  public static boolean isOpen(Expr expr) {
    return expr.type().equals(OPEN) && (expr instanceof Expr.Parameter || Exprs.isNull(expr));
  }

  /** Gives an open expression this type. Others are returned unchanged. */
  public static Expr settle(Expr expr, DataType type) {
    if (type.isArray() && expr.type().equals(OPEN_ARRAY)) {
      return settleArray(expr, type);
    } else if (!isOpen(expr)) {
      return expr;
    }
    return expr instanceof Expr.Parameter parameter
        ? new Expr.Parameter(parameter.index(), type)
        : new Expr.Literal(null, type);
  }

  private static Expr settleArray(Expr array, DataType type) {
    if (array instanceof Expr.Literal empty) {
      return new Expr.Literal(empty.value(), type);
    } else if (array instanceof Expr.Function listed && listed.name().equals("ARRAY")) {
      List<Expr> elements = Lists.map(listed.operands(), each -> settle(each, type.elementType()));
      return new Expr.Function(listed.name(), elements, type);
    }
    return array;
  }

  /** Settles an open operand beside one of this type, so that no value is silently cut to fit. */
  public static Expr settleLike(Expr expr, DataType type) {
    if (expr instanceof Expr.Parameter && isOpen(expr) && type.category() == Category.INTEGER) {
      // A number would be rounded, whereas text must spell a whole number.
      return Exprs.call(Operator.CAST, DataType.BIGINT, settle(expr, DataType.VARCHAR));
    }
    return type.equals(OPEN) ? expr : settle(expr, unbounded(type));
  }

  /** The type without its limits of length, precision or sign. */
  public static DataType unbounded(DataType type) {
    return switch (type.category()) {
      case INTEGER -> DataType.BIGINT;
      case DECIMAL -> DataType.DECIMAL;
      case TEXT -> DataType.VARCHAR;
      case BINARY -> DataType.VARBINARY;
      case BOOLEAN, FLOATING, TEMPORAL, UUID -> DataType.of(type.kind().signed());
      case ARRAY -> DataType.arrayOf(unbounded(type.elementType()));
    };
  }

  /** Whether values of the two compare without a conversion. */
  public static boolean sameFamily(DataType a, DataType b) {
    if (a.isArray() && b.isArray()) {
      return sameFamily(a.elementType(), b.elementType());
    }
    return a.category() == b.category() || (a.kind().isNumeric() && b.kind().isNumeric());
  }

  /** Whether text stands for values of this type where it meets them. */
  public static boolean takesText(DataType type) {
    return switch (type.category()) {
      case TEMPORAL, BINARY, UUID -> true;
      default -> false;
    };
  }

  /** The type that holds the values of both. {@code use} names the construct, for the error. */
  public static DataType common(DataType a, DataType b, String use) {
    if (a.equals(b) || b.equals(OPEN)) {
      return a;
    } else if (a.equals(OPEN)) {
      return b;
    } else if (a.isArray() && b.isArray()) {
      return DataType.arrayOf(common(a.elementType(), b.elementType(), use));
    } else if (a.category() == Category.TEXT && takesText(b)) {
      return unbounded(b);
    } else if (b.category() == Category.TEXT && takesText(a)) {
      return unbounded(a);
    } else if (!sameFamily(a, b)) {
      throw mismatch(use, List.of(a, b));
    } else if (a.category() == Category.FLOATING || b.category() == Category.FLOATING) {
      return DataType.DOUBLE;
    } else if (a.category() == Category.DECIMAL || b.category() == Category.DECIMAL) {
      return widerDecimal(a, b, 0);
    } else if (a.category() == Category.INTEGER) {
      return Math.max(a.maxLong(), b.maxLong()) > Integer.MAX_VALUE
          ? DataType.BIGINT
          : DataType.INTEGER;
    } else if (a.category() == Category.TEMPORAL) {
      return a.storedAsLong() && b.storedAsLong() ? DataType.DATE : DataType.TIMESTAMP;
    }
    return unbounded(a);
  }

  /** A DECIMAL for the values of two exact types, with room for more digits before the point. */
  static DataType widerDecimal(DataType a, DataType b, int extraDigits) {
    if (digits(a) == 0 || digits(b) == 0) {
      return DataType.DECIMAL;
    }
    int scale = Math.max(a.scale(), b.scale());
    int whole = Math.max(digits(a) - a.scale(), digits(b) - b.scale());
    return decimal(whole + extraDigits + scale, scale);
  }

  /** The digits of an exact type; 0 if they are not limited. */
  static int digits(DataType type) {
    return type.category() == Category.INTEGER
        ? Long.toString(type.maxLong()).length()
        : type.precision();
  }

  static DataType decimal(int precision, int scale) {
    return precision > DataType.MAX_DECIMAL_DIGITS
        ? DataType.DECIMAL
        : new DataType(TypeKind.DECIMAL, precision, scale);
  }

  public static Expr cast(Expr operand, DataType type) {
    Expr source = settle(operand, unbounded(type));
    DataType from = source.type();
    if (type.category() == Category.BINARY && (from.storedAsLong() || isWide(from))) {
      source = LibraryCalls.build("TO_BINARY", source);
    } else if (from.category() == Category.BINARY && !castable(from, type) && !type.isArray()) {
      DataType whole = type.category() == Category.TEXT ? DataType.VARCHAR : type;
      source =
          new Expr.Function("FROM_BINARY", List.of(source, new Expr.Literal(null, whole)), whole);
    } else if (!castable(from, type)) {
      throw SqlError.TYPE_MISMATCH.with(from + " cannot be cast to " + type + ".");
    }
    return Exprs.call(Operator.CAST, type, source);
  }

  private static boolean isWide(DataType type) {
    return type.category() == Category.DECIMAL || type.category() == Category.TEMPORAL;
  }

  /** Casts only if the type differs. */
  public static Expr convert(Expr expr, DataType type) {
    return expr.type().equals(type) ? expr : cast(expr, type);
  }

  private static boolean castable(DataType from, DataType to) {
    if (from.isArray() && to.isArray()) {
      return castable(from.elementType(), to.elementType());
    } else if (sameFamily(from, to) || from.category() == Category.TEXT) {
      return true;
    }
    return switch (to.category()) {
      case TEXT -> from.category() != Category.BINARY;
      case BINARY -> from.category() == Category.UUID;
      case UUID -> from.category() == Category.BINARY;
      case BOOLEAN, TEMPORAL -> from.kind().isNumeric();
      case INTEGER, FLOATING, DECIMAL ->
        from.category() == Category.BOOLEAN || from.category() == Category.TEMPORAL;
      case ARRAY -> false;
    };
  }

  /** Settles an operand that must be of the given type's category, or refuses it. */
  public static Expr require(Expr operand, DataType type, String use) {
    Expr settled = Exprs.isNull(operand) ? new Expr.Literal(null, type) : settle(operand, type);
    if (settled.type().category() != type.category()) {
      throw SqlError.TYPE_MISMATCH.with(
          use + " needs a " + type + ", but has a " + settled.type() + ". Convert it with CAST.");
    }
    return settled;
  }

  public static BennuException mismatch(String use, List<DataType> types) {
    List<String> names = Lists.map(types, type -> type.equals(OPEN) ? "?" : type.toString());
    return SqlError.TYPE_MISMATCH.with(
        use + " cannot take (" + String.join(", ", names) + "). Convert a value with CAST.");
  }

  public static List<DataType> of(List<Expr> exprs) {
    return Lists.map(exprs, Expr::type);
  }
}
