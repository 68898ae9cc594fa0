package io.bennu.functions;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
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

  /** Makes code from the arguments but the inputs, or gives null if it has none for them. */
  interface Maker {
    @Nullable
    StoredCode make(Arguments arguments);
  }

  /** Code that reads the stored values of the operands at some places: its inputs. */
  record StoredVariant(List<Integer> inputs, Maker maker) {}

  final Code code;
  final boolean takesNulls;
  final List<StoredVariant> variants;
  final @Nullable RoundingMode rounding;
  private final List<Parameter> parameters;
  private final int required;
  private final boolean repeats;
  private final Result result;

  private Signature(Builder builder, Result result, Code code) {
    this.parameters = List.copyOf(builder.parameters);
    this.required = builder.required;
    this.repeats = builder.repeats;
    this.takesNulls = builder.takesNulls;
    this.variants = List.copyOf(builder.variants);
    this.rounding = builder.rounding;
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
    private final List<StoredVariant> variants = new ArrayList<>();
    private @Nullable RoundingMode rounding;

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

    /** Adds code for the stored values of the first operand. */
    Builder onStored(Maker maker) {
      return onStored(List.of(0), maker);
    }

    Builder onStored(List<Integer> inputs, Maker maker) {
      variants.add(new StoredVariant(inputs, maker));
      return this;
    }

    /** See {@link Call#rounding}. */
    Builder rounding(RoundingMode mode) {
      rounding = mode;
      return this;
    }

    /** For a function whose only code is that for the UTF-8 of its first operand. */
    void returnsOfText(Result result, Function<Arguments, StoredCode.TextOfText> maker) {
      onStored(maker::apply).returns(result, a -> {
        byte[] text = a.utf8(0, "");
        ByteWriter out = new ByteWriter(text.length + Long.BYTES);
        return maker.apply(a).write(text, 0, text.length, out)
            ? new String(out.array(), 0, out.size(), UTF_8)
            : null;
      });
    }

    void returnsOfText(Function<Arguments, StoredCode.TextOfText> maker) {
      returnsOfText(operands -> DataType.VARCHAR, maker);
    }

    /** Likewise, with a result that is stored as a long. */
    void measuresText(DataType type, Function<Arguments, StoredCode.LongOfText> maker) {
      onStored(maker::apply).returns(type, a -> {
        byte[] text = a.utf8(0, "");
        return StoredForm.box(type, maker.apply(a).apply(text, 0, text.length));
      });
    }

    void returns(DataType type, Code code) {
      returns(operands -> type, code);
    }

    void returns(Result result, Code code) {
      overloads.add(new Signature(this, result, code));
    }
  }
}
