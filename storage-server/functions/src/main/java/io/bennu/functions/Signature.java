package io.bennu.functions;

import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One form of a function: what it takes, what it gives, and its code. */
public final class Signature {
  /** The type of a call's result. */
  interface Result {
    DataType of(List<Expr> operands);

    /** The type of the first operand, made able to hold negative values. */
    static DataType likeFirst(List<Expr> operands) {
      DataType type = operands.get(0).type();
      return type.kind() == type.kind().signed()
          ? type
          : DataType.of(type.kind().signed());
    }
  }

  /** Gives a canonical value, which is then cast to the result's type. */
  interface Code {
    @Nullable
    Object apply(Arguments arguments);
  }

  /** See {@link Call#onMillis}. The first of the arguments is missing. */
  interface OnMillis {
    @Nullable
    LongUnaryOperator prepare(Arguments arguments);
  }

  final Code code;
  final boolean takesNulls;
  final @Nullable OnMillis onMillis;
  private final List<Parameter> parameters;
  private final int required;
  private final boolean repeats;
  private final Result result;

  private Signature(Builder builder, Result result, Code code) {
    this.parameters = List.copyOf(builder.parameters);
    this.required = builder.required;
    this.repeats = builder.repeats;
    this.takesNulls = builder.takesNulls;
    this.onMillis = builder.onMillis;
    this.result = result;
    this.code = code;
  }

  public boolean takes(int count) {
    return count >= required && (repeats || count <= parameters.size());
  }

  public Parameter parameter(int index) {
    return parameters.get(Math.min(index, parameters.size() - 1));
  }

  /** For operands that the parameters accept. */
  public DataType resultType(List<Expr> operands) {
    return result.of(operands);
  }

  boolean accepts(List<Expr> operands) {
    return takes(operands.size())
        && IntStream.range(0, operands.size())
            .allMatch(i -> parameter(i).accepts(operands.get(i).type()));
  }

  /** Describes a signature, and adds it to the library at {@code returns}. */
  static final class Builder {
    private final List<Signature> overloads;
    private final List<Parameter> parameters;
    private final int required;
    private boolean repeats;
    private boolean takesNulls;
    private @Nullable OnMillis onMillis;

    Builder(List<Signature> overloads, List<Parameter> required) {
      this.overloads = overloads;
      this.parameters = new ArrayList<>(required);
      this.required = required.size();
    }

    Builder optional(Parameter... more) {
      parameters.addAll(List.of(more));
      return this;
    }

    Builder repeating(Parameter more) {
      repeats = true;
      return optional(more);
    }

    /** Without this, a NULL argument gives NULL and the code is not run. */
    Builder takingNulls() {
      takesNulls = true;
      return this;
    }

    Builder onMillis(OnMillis quicker) {
      onMillis = quicker;
      return this;
    }

    void returns(DataType type, Code code) {
      returns(operands -> type, code);
    }

    void returns(Result result, Code code) {
      overloads.add(new Signature(this, result, code));
    }
  }
}
