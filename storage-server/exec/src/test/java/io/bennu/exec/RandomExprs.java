package io.bennu.exec;

import static io.bennu.exec.Build.call;
import static io.bennu.exec.Build.test;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.TypeKind.Category;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Well-typed expressions, and the parameters that they name. */
final class RandomExprs {
  static final List<Operator> COMPARISONS = List.of(
      Operator.EQUAL,
      Operator.NOT_EQUAL,
      Operator.LESS,
      Operator.LESS_OR_EQUAL,
      Operator.GREATER,
      Operator.GREATER_OR_EQUAL);
  private static final List<Operator> ARITHMETIC =
      List.of(Operator.ADD, Operator.SUBTRACT, Operator.MULTIPLY, Operator.DIVIDE, Operator.MODULO);
  private static final List<DataType> ARITHMETIC_TYPES = List.of(
      DataType.BIGINT,
      DataType.DOUBLE,
      DataType.DECIMAL,
      new DataType(TypeKind.DECIMAL, 6, 2),
      new DataType(TypeKind.DECIMAL, 18, 5),
      new DataType(TypeKind.DECIMAL, 38, 6));

  private final Random random;
  private final RandomValues values;
  private final List<Object> parameters = new ArrayList<>();

  RandomExprs(Random random) {
    this.random = random;
    this.values = new RandomValues(random);
  }

  Object[] parameters() {
    return parameters.toArray();
  }

  private Expr parameter(Object value, DataType type) {
    parameters.add(value);
    return new Expr.Parameter(parameters.size() - 1, type);
  }

  /** A constant to compare a value of the type with. */
  Expr comparand(DataType type) {
    DataType other = random.nextBoolean() ? type : values.relative(type);
    return switch (random.nextInt(20)) {
      case 0 -> parameter(null, type);
      case 1, 2, 3, 4, 5 -> parameter(values.near(type), type);
      default -> new Expr.Literal(values.of(other), other);
    };
  }

  private Expr[] several(int max, Supplier<Expr> maker) {
    return Stream.generate(maker).limit(2 + random.nextInt(max - 1)).toArray(Expr[]::new);
  }

  /** A test of an operand against constants, of any form that a key filter allows. */
  Expr leaf(Expr operand) {
    DataType type = operand.type();
    int choice = random.nextInt(12);
    if (choice < 3 && type.category() == Category.TEXT) {
      String pattern = values.pick(List.of("", "", "%", "_"))
          + values.near(type)
          + values.pick(List.of("%", "%", "%%", "b", "%a", "_%", "%b%"));
      return test(
          Operator.LIKE,
          operand,
          random.nextBoolean() ? Build.text(pattern) : parameter(pattern, DataType.VARCHAR),
          Build.text(values.pick(List.of("\\", "", "é"))));
    } else if (choice == 3) {
      return test(random.nextBoolean() ? Operator.IS_NULL : Operator.IS_NOT_NULL, operand);
    } else if (choice == 4 || choice == 5) {
      Expr[] operands = several(random.nextBoolean() ? 4 : 14, () -> comparand(type));
      operands[0] = operand;
      return test(Operator.IN, operands);
    }
    return test(choice < 8 ? Operator.EQUAL : values.pick(COMPARISONS), operand, comparand(type));
  }

  Expr keyFilter(List<Expr> parts, int depth) {
    if (depth == 0) {
      return random.nextInt(30) == 0
          ? parameter(random.nextBoolean(), DataType.BOOLEAN)
          : leaf(values.pick(parts));
    } else if (random.nextInt(3) == 0) {
      List<Expr> terms = new ArrayList<>();
      for (Expr part : parts.subList(0, 1 + random.nextInt(parts.size()))) {
        terms.add(
            random.nextInt(4) == 0
                ? leaf(part)
                : test(Operator.EQUAL, part, comparand(part.type())));
      }
      if (random.nextBoolean()) {
        terms.add(keyFilter(parts, depth - 1));
      }
      return terms.size() == 1 ? terms.get(0) : test(Operator.AND, terms.toArray(Expr[]::new));
    }
    return test(
        random.nextBoolean() ? Operator.AND : Operator.OR,
        several(4, () -> keyFilter(parts, random.nextInt(depth))));
  }

  Expr condition(List<Expr> fields, int depth) {
    Supplier<Expr> inner = () -> condition(fields, depth - 1);
    Expr operand = value(values.pick(fields).type(), fields, random.nextInt(depth + 1));
    return switch (random.nextInt(depth == 0 ? 4 : 9)) {
      case 0, 1 -> leaf(operand);
      case 2 -> test(values.pick(COMPARISONS), comparand(operand.type()), operand);
      case 3 -> test(values.pick(COMPARISONS), operand, value(operand.type(), fields, 0));
      case 4 -> test(Operator.AND, several(3, inner));
      case 5, 6 -> test(Operator.OR, several(4, inner));
      case 7 -> test(Operator.NOT, inner.get());
      default ->
        test(
            values.pick(List.of(Operator.IS_TRUE, Operator.IS_FALSE, Operator.IS_NULL)),
            inner.get());
    };
  }

  /** An expression of some type in the family of the given one. */
  Expr value(DataType family, List<Expr> fields, int depth) {
    DataType type = values.relative(family);
    if (depth == 0) {
      List<Expr> related = fields.stream()
          .filter(field -> RandomValues.sameFamily(field.type(), family))
          .toList();
      return related.isEmpty() || random.nextInt(5) == 0
          ? new Expr.Literal(random.nextInt(8) == 0 ? null : values.of(type), type)
          : values.pick(related);
    }
    Supplier<Expr> inner = () -> value(family, fields, random.nextInt(depth));
    return switch (random.nextInt(8)) {
      case 0 ->
        call(
            Operator.CASE,
            type,
            condition(fields, depth - 1),
            inner.get(),
            condition(fields, 0),
            inner.get(),
            inner.get());
      case 1 -> call(Operator.COALESCE, type, several(3, inner));
      case 2 -> call(Operator.CAST, type, inner.get());
      default ->
        switch (family.category()) {
          case BOOLEAN -> condition(fields, depth - 1);
          case TEXT -> call(Operator.CONCAT, DataType.VARCHAR, several(3, inner));
          case BINARY, TEMPORAL -> inner.get();
          default -> arithmetic(inner);
        };
    };
  }

  Expr arithmetic(Supplier<Expr> operands) {
    DataType type = values.pick(ARITHMETIC_TYPES);
    return random.nextInt(8) == 0
        ? call(Operator.NEGATE, type, operands.get())
        : call(values.pick(ARITHMETIC), type, operands.get(), operands.get());
  }

  static List<Expr> fields(List<DataType> types) {
    return IntStream.range(0, types.size())
        .<Expr>mapToObj(i -> new Expr.Field(i, types.get(i)))
        .toList();
  }
}
