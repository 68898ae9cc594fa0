package io.bennu.planner.expr;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.functions.Library;
import io.bennu.functions.Parameter;
import io.bennu.functions.Signature;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Picks the form of a {@link Library} function that fits some operands, and converts them to it.
 */
public final class LibraryCalls {
  private LibraryCalls() {}

  public static Expr build(String name, Expr... operands) {
    return build(name, List.of(operands));
  }

  public static Expr build(String name, List<Expr> operands) {
    return find(name, operands).orElseThrow(() -> {
      boolean countFits = Library.overloads(name).stream().anyMatch(s -> s.takes(operands.size()));
      return countFits
          ? Types.mismatch("Function " + name, Types.of(operands))
          : wrongCount(name, operands);
    });
  }

  public static BennuException wrongCount(String name, List<Expr> operands) {
    return SqlError.UNKNOWN_FUNCTION.with("Function " + name + " does not take " + operands.size()
        + (operands.size() == 1 ? " argument." : " arguments."));
  }

  /** ARRAY[...]. */
  public static Expr array(List<Expr> elements) {
    return elements.isEmpty()
        ? new Expr.Literal(List.of(), Types.OPEN_ARRAY)
        : build("ARRAY", elements);
  }

  /** A form that needs no conversion wins. */
  static Optional<Expr> find(String name, List<Expr> operands) {
    List<Signature> forms = Library.overloads(name);
    return Stream.of(false, true)
        .flatMap(converting -> forms.stream().filter(form -> fits(form, operands, converting)))
        .findFirst()
        .map(form -> call(name, form, operands));
  }

  private static boolean fits(Signature form, List<Expr> operands, boolean converting) {
    return form.takes(operands.size())
        && IntStream.range(0, operands.size()).allMatch(i -> {
          Expr operand = operands.get(i);
          return Types.isOpen(operand)
              || Exprs.isNull(operand)
              || form.parameter(i).accepts(operand.type())
              || (converting && converts(operand.type(), form.parameter(i)));
        });
  }

  private static boolean converts(DataType type, Parameter parameter) {
    return switch (parameter) {
      case TIME, BINARY -> type.category() == Category.TEXT;
      case TEXT -> type.category() == Category.UUID;
      case WHOLE -> type.kind().isNumeric();
      default -> false;
    };
  }

  private static Expr call(String name, Signature form, List<Expr> given) {
    List<Expr> operands = new ArrayList<>(given);
    DataType known = elementType(name, form, given);
    for (int i = 0; i < operands.size() && !known.equals(Types.OPEN); i++) {
      if (form.parameter(i) == Parameter.ELEMENT && operands.get(i) instanceof Expr.Parameter) {
        operands.set(i, Types.settleLike(operands.get(i), known));
      }
    }
    DataType element = elementType(name, form, operands);
    for (int i = 0; i < operands.size(); i++) {
      Parameter parameter = form.parameter(i);
      Expr operand = operands.get(i);
      DataType type = switch (parameter) {
        case ELEMENT -> element;
        case ARRAY -> DataType.arrayOf(element);
        default ->
          Types.isOpen(operand) || !parameter.accepts(operand.type())
              ? parameter.usualType()
              : operand.type();
      };
      operands.set(
          i,
          Exprs.isNull(operand)
              ? new Expr.Literal(null, type)
              : Types.convert(Types.settle(operand, type), type));
    }
    return new Expr.Function(name, List.copyOf(operands), form.resultType(operands));
  }

  private static DataType elementType(String name, Signature form, List<Expr> operands) {
    DataType common = Types.OPEN;
    for (int i = 0; i < operands.size(); i++) {
      DataType type = operands.get(i).type();
      if (form.parameter(i) == Parameter.ELEMENT) {
        common = Types.common(common, type, name);
      } else if (form.parameter(i) == Parameter.ARRAY && type.isArray()) {
        common = Types.common(common, type.elementType(), name);
      }
    }
    return common;
  }
}
