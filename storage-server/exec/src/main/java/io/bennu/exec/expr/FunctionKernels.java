package io.bennu.exec.expr;

import io.bennu.api.error.BennuException;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.functions.Call;
import io.bennu.functions.Library;
import io.bennu.functions.Parameter;
import io.bennu.functions.StoredCode;
import java.time.DateTimeException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the {@link StoredCode} of a function, as the core of {@link StrictCalls}. */
final class FunctionKernels implements Kernel {
  private final Compiled compiled;
  private final Bindings bindings;
  private final Kernel boxed;
  private @Nullable Kernel chosen;

  private record Compiled(
      Expr.Function function,
      Call call,
      List<Integer> places,
      List<Kernel.Factory> inputs,
      List<RowExpr> operands,
      List<DataType> fields) {}

  private FunctionKernels(Compiled compiled, Bindings bindings, Kernel boxed) {
    this.compiled = compiled;
    this.bindings = bindings;
    this.boxed = boxed;
  }

  /** Null if it has no such code for the operands that vary, which are fields of these types. */
  static Kernel.@Nullable Factory compile(
      Expr.Function function, List<DataType> fields, Kernel.Factory boxed) {
    Call call = Library.bind(function);
    List<Expr> operands = function.operands();
    List<Integer> places = call.storedInputs(i -> !(operands.get(i) instanceof Expr.Field));
    if (places == null) {
      return null;
    }
    List<Kernel.Factory> inputs = places.stream()
        .map(i -> call.parameter(i) == Parameter.REAL
            ? NumberKernels.asDoubles(operands.get(i))
            : Kernel.compile(operands.get(i)))
        .toList();
    Compiled compiled = new Compiled(
        function, call, places, inputs, operands.stream().map(RowExpr::of).toList(), fields);
    return bindings -> new FunctionKernels(compiled, bindings, boxed.bind(bindings));
  }

  @Override
  public Vector evaluate(Batch rows) {
    if (chosen == null) {
      if (rows.rowCount() == 1) {
        return boxed.evaluate(rows);
      }
      Kernel quick = choose();
      chosen =
          quick == null ? boxed : new Fallback(some -> reportingNothing(quick, some), () -> boxed);
    }
    return chosen.evaluate(rows);
  }

  /** The boxed code reports errors, as it names the function and its arguments. */
  private static Vector reportingNothing(Kernel quick, Batch rows) {
    try {
      return quick.evaluate(rows);
    } catch (BennuException | DateTimeException e) {
      throw (ArithmeticException) new ArithmeticException("left to the boxed code").initCause(e);
    }
  }

  private @Nullable Kernel choose() {
    @Nullable Object[] constants = new Object[compiled.operands.size()];
    for (int i = 0; i < constants.length; i++) {
      constants[i] =
          compiled.places.contains(i) ? null : compiled.operands.get(i).evaluate(bindings);
    }
    StoredCode code = compiled.call.stored(compiled.places, constants, bindings);
    Kernel[] inputs = Kernel.bindAll(compiled.inputs, bindings);
    DataType given = compiled.function.operands().get(compiled.places.get(0)).type();
    DataType type = compiled.function.type();
    if (code instanceof StoredCode.OfLongs longs) {
      return new LongCodeKernel(inputs, longs, type);
    } else if (code instanceof StoredCode.Steady steady) {
      return byPeriod(inputs, steady.millis());
    }
    if (code == null) {
      return null;
    }
    Kernel byValue = new MemoKernel(
        new TextCodeKernel(inputs[0], given, code, type, bindings), compiled.fields, type, true);
    return code instanceof StoredCode.Bytewise bytewise && given.kind() == TypeKind.VARCHAR
        ? new BytewiseKernel(inputs[0], bytewise, byValue)
        : byValue;
  }

  /** Calls the function once for each period, with its start. */
  private Kernel byPeriod(Kernel[] times, long millis) {
    StoredCode.OfLongs start = new StoredCode.OfLongs(
        time -> Math.subtractExact(time, Math.floorMod(time, millis)), StoredCode.Nanos.IGNORED);
    Expr ofDate = compiled.function.mapOperands(
        operand -> operand instanceof Expr.Field ? new Expr.Field(0, DataType.DATE) : operand);
    Kernel remembered = new MemoKernel(
        BoxedKernel.compile(ofDate).bind(bindings), List.of(DataType.DATE), ofDate.type(), false);
    return StrictCalls.over(
            List.of(unused -> new LongCodeKernel(times, start, DataType.DATE)),
            unused -> remembered)
        .bind(bindings);
  }
}
