package io.bennu.planner.function;

import io.bennu.api.catalog.JavaFunction;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.api.type.Values;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.bind.Binder;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.LibraryCalls;
import io.bennu.planner.expr.Operators;
import io.bennu.planner.expr.Types;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Builds and runs the calls of one Java function. They run in the driver. */
public final class JavaCalls implements Operators.Builder {
  private final JavaFunction function;
  private final Method method;
  private final Class<?>[] parameters;

  private JavaCalls(JavaFunction function) {
    this.function = function;
    this.method = JavaMethods.find(function);
    this.parameters = method.getParameterTypes();
  }

  /** Fails if the application has no such method. */
  public static JavaCalls of(JavaFunction function, PlanningContext context) {
    if (!context.runsJava()) {
      throw SqlError.NOT_PERMITTED.with("Java function " + function.name()
          + " would load a class in the server. Connect with jdbc:bennu://HOST:PORT,"
          + " where it runs in the application.");
    }
    try {
      return new JavaCalls(function);
    } catch (BennuException e) {
      throw e.at("Function " + function.name());
    }
  }

  /** Refuses a new function that could not be called. */
  public static void check(JavaFunction function, PlanningContext context) {
    String name = function.name().name().toUpperCase(Locale.ROOT);
    if (Functions.find(name, false, context.zone()).isPresent()
        || Functions.clockType(name).isPresent()
        || Binder.isSetFunction(name)) {
      throw SqlError.INVALID_SQL.with(name + " is a built-in function. Choose another name.");
    }
    of(function, context);
  }

  /** A method without parameters is called for each row. Others are taken to be deterministic. */
  @Override
  public Expr build(List<Expr> given) {
    String name = function.name().toString();
    if (given.size() != parameters.length) {
      throw LibraryCalls.wrongCount(name, given);
    }
    List<Expr> operands = new ArrayList<>();
    for (DataType type : function.parameters()) {
      Expr operand = Types.settle(given.get(operands.size()), type);
      boolean spelt = operand.type().category() == Category.TEXT && Types.takesText(type);
      if (!spelt && !Types.sameFamily(operand.type(), type)) {
        throw Types.mismatch("Function " + name, Types.of(given));
      }
      operands.add(operand);
    }
    Expr.RowFunction code = operands.isEmpty() ? (Exprs.Volatile) this::call : this::call;
    return new Expr.External(name, code, List.copyOf(operands), function.returns());
  }

  /** A NULL for a primitive parameter gives NULL without a call. */
  private @Nullable Object call(@Nullable Object[] values) {
    try {
      @Nullable Object[] arguments = new Object[values.length];
      for (int i = 0; i < values.length; i++) {
        Object value = values[i];
        DataType type = function.parameters().get(i);
        if (value != null) {
          arguments[i] = JavaTypes.toJava(type, parameters[i], Values.assign(type, value));
        } else if (parameters[i].isPrimitive()) {
          return null;
        }
      }
      Object result = method.invoke(null, arguments);
      return result == null ? null : Values.assign(function.returns(), JavaTypes.fromJava(result));
    } catch (BennuException e) {
      throw e.at("Function " + function.name());
    } catch (ReflectiveOperationException | LinkageError e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      throw SqlError.FUNCTION_FAILED.with(
          "Function " + function.name() + " failed: " + cause, cause);
    }
  }
}
