package io.bennu.exec.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/**
 * Compiles a call that needs all of its operands in every row. Kernels compute those that vary, and
 * the call's <em>core</em> then runs on a batch of just these, in which they are its fields.
 */
final class StrictCalls {
  private StrictCalls() {}

  static Kernel.Factory compile(Expr call) {
    if (!call.portable() || showsScale(call)) {
      return BoxedKernel.compile(call);
    }
    List<Expr> varying = new ArrayList<>();
    Expr core = call.mapOperands(operand -> {
      if (Exprs.isConstant(operand)) {
        return operand;
      }
      varying.add(operand);
      return new Expr.Field(varying.size() - 1, operand.type());
    });
    List<DataType> types = varying.stream().map(Expr::type).toList();
    Kernel.Factory rowByRow = BoxedKernel.compile(core);
    Kernel.Factory boxed =
        bindings -> new MemoKernel(rowByRow.bind(bindings), types, call.type(), false);
    Kernel.Factory quick = core instanceof Expr.Function function
        ? FunctionKernels.compile(function, types, boxed)
        : Conversions.compile((Expr.Call) core, types, boxed);
    return over(varying.stream().map(Kernel::compile).toList(), quick == null ? boxed : quick);
  }

  /** Runs a kernel on the columns that others compute. */
  static Kernel.Factory over(List<Kernel.Factory> operands, Kernel.Factory core) {
    return bindings -> {
      Kernel[] kernels = Kernel.bindAll(operands, bindings);
      Kernel bound = core.bind(bindings);
      return rows -> {
        Vector[] columns = new Vector[kernels.length];
        for (int i = 0; i < columns.length; i++) {
          columns[i] = kernels[i].evaluate(rows);
        }
        return bound.evaluate(
            new Batch(columns, rows.size()).select(rows.selection(), rows.rowCount()));
      };
    };
  }

  /** Whether it may spell out zeros at the end of a computed DECIMAL, which a vector drops. */
  private static boolean showsScale(Expr call) {
    DataType result = call.type().isArray() ? call.type().elementType() : call.type();
    return (result.category() == Category.TEXT || result.category() == Category.BINARY)
        && call.operands().stream()
            .filter(operand -> !(operand instanceof Expr.Field) && !Exprs.isConstant(operand))
            .map(Expr::type)
            .anyMatch(
                type -> (type.isArray() ? type.elementType() : type).equals(DataType.DECIMAL));
  }
}
