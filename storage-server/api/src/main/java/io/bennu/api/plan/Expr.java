package io.bennu.api.plan;

import io.bennu.api.Lists;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A typed scalar expression over the columns of its node's input. */
public sealed interface Expr {
  DataType type();

  <R> R accept(Visitor<R> visitor);

  /** One method for each kind of expression. */
  interface Visitor<R> {
    R field(Field field);

    R literal(Literal literal);

    R parameter(Parameter parameter);

    R call(Call call);

    R function(Function function);

    R external(External external);
  }

  default List<Expr> operands() {
    return List.of();
  }

  /** The same expression over as many other operands, of the same types. */
  default Expr withOperands(List<Expr> operands) {
    return this;
  }

  /** The same expression over what the mapper makes of each direct operand. */
  @SuppressWarnings("ReferenceEquality") // The list is the same one if nothing changed.
  default Expr mapOperands(UnaryOperator<Expr> mapper) {
    List<Expr> operands = operands();
    List<Expr> mapped = operands.isEmpty() ? operands : Lists.replace(operands, mapper);
    return mapped == operands ? this : withOperands(mapped);
  }

  /** Whether a store can run it, which it can unless it holds an {@link External}. */
  default boolean portable() {
    List<Expr> operands = operands();
    for (int i = 0; i < operands.size(); i++) {
      if (!operands.get(i).portable()) {
        return false;
      }
    }
    return !(this instanceof External);
  }

  /** Whether it reads no {@link Field}, and so is the same in every row unless it is external. */
  default boolean scalar() {
    List<Expr> operands = operands();
    for (int i = 0; i < operands.size(); i++) {
      if (!operands.get(i).scalar()) {
        return false;
      }
    }
    return !(this instanceof Field);
  }

  /** A column of the input, counted from 0. */
  record Field(int index, DataType type) implements Expr {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.field(this);
    }
  }

  /** Null, or a {@link Values canonical value} that fits the type. */
  record Literal(@Nullable Object value, DataType type) implements Expr {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.literal(this);
    }
  }

  /**
   * A value given when the plan is opened, counted from 0. It is converted by
   * {@link Values#assign}, except as a direct operand of a comparison or IN: there it is compared
   * as given, so that {@code int_column > ?} is right for 1.5, and only a value of another family
   * (text for a date or a number, say) is converted.
   */
  record Parameter(int index, DataType type) implements Expr {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.parameter(this);
    }
  }

  /** An operator that has a kernel. */
  record Call(Operator operator, List<Expr> operands, DataType type) implements Expr {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.call(this);
    }

    @Override
    public Expr withOperands(List<Expr> operands) {
      return new Call(operator, operands, type);
    }
  }

  /**
   * A deterministic function from the closed library that every store has. The name and the
   * operands' types pick it, and its result is cast to the type.
   */
  record Function(String name, List<Expr> operands, DataType type) implements Expr {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.function(this);
    }

    @Override
    public Expr withOperands(List<Expr> operands) {
      return new Function(name, operands, type);
    }
  }

  /**
   * A volatile or Java function. It runs in the driver, once per row, and never crosses the wire.
   */
  record External(String name, RowFunction function, List<Expr> operands, DataType type)
      implements Expr {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.external(this);
    }

    @Override
    public Expr withOperands(List<Expr> operands) {
      return new External(name, function, operands, type);
    }
  }

  /** The code of an {@link External}. Several threads may call it at once. */
  interface RowFunction {
    /** Takes and returns {@link Values canonical values}. The result is cast to the call's type. */
    @Nullable
    Object apply(@Nullable Object[] arguments);
  }

  /** Code that starts afresh in each run of a plan. */
  interface Restarting extends RowFunction {
    RowFunction forNewRun();
  }
}
