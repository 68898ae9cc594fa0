package io.bennu.planner.function;

import com.google.common.base.Suppliers;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import io.bennu.planner.calcite.CalciteTypes;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumUtils;
import org.apache.calcite.adapter.enumerable.RexToLixTranslator;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.ClassDeclaration;
import org.apache.calcite.linq4j.tree.ClassDeclarationFinder;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.MemberDeclaration;
import org.apache.calcite.linq4j.tree.ParameterExpression;
import org.apache.calcite.linq4j.tree.Primitive;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.ClassBodyEvaluator;
import org.jspecify.annotations.Nullable;

/** Runs an expression by Calcite's own implementation, which is compiled on the first call. */
final class CompiledCall implements Expr.RowFunction {
  private final String name;
  private final List<CalciteValue> inputs;
  private final CalciteValue result;
  private final Supplier<Expr.RowFunction> code;

  CompiledCall(String name, RexNode expression, RelDataType row, List<CalciteValue> inputs) {
    this.name = name;
    this.inputs = List.copyOf(inputs);
    this.result = CalciteValue.ofResult(name, expression.getType());
    this.code = Suppliers.memoize(() -> compile(name, expression, row));
  }

  DataType resultType() {
    return result.dataType();
  }

  @Override
  public @Nullable Object apply(@Nullable Object[] arguments) {
    Expr.RowFunction function = code.get();
    @Nullable Object[] converted = new Object[arguments.length];
    for (int i = 0; i < converted.length; i++) {
      converted[i] = arguments[i] == null ? null : inputs.get(i).toCalcite(arguments[i]);
    }
    try {
      Object value = function.apply(converted);
      return value == null ? null : result.fromCalcite(value);
    } catch (RuntimeException e) {
      String listed = Arrays.stream(arguments).map(Values::toSql).collect(Collectors.joining(", "));
      SqlError error =
          e instanceof ArithmeticException ? SqlError.OUT_OF_RANGE : SqlError.BAD_ARGUMENT;
      throw error.with(name + "(" + listed + ") has no value: " + e.getMessage() + ".", e);
    }
  }

  private static Expr.RowFunction compile(String name, RexNode expression, RelDataType row) {
    try {
      ClassBodyEvaluator compiler = new ClassBodyEvaluator();
      compiler.setParentClassLoader(CompiledCall.class.getClassLoader());
      compiler.setImplementedInterfaces(new Class<?>[] {Expr.RowFunction.class});
      compiler.cook(classBody(expression, row));
      return (Expr.RowFunction) compiler.getClazz().getConstructor().newInstance();
    } catch (CompileException
        | ReflectiveOperationException
        | RuntimeException
        | AssertionError e) {
      throw SqlError.UNSUPPORTED.with("Function " + name + " is not supported for these types.", e);
    }
  }

  private static String classBody(RexNode expression, RelDataType row) {
    RexProgram program = RexProgram.create(
        row, List.of(expression), null, List.of("RESULT"), new RexBuilder(CalciteTypes.FACTORY));
    ParameterExpression arguments = Expressions.parameter(Object[].class, "arguments");
    RexToLixTranslator.InputGetter getter = (list, index, storage) -> {
      Type type =
          CalciteTypes.FACTORY.getJavaClass(row.getFieldList().get(index).getType());
      Expression boxed = Expressions.convert_(
          Expressions.arrayIndex(arguments, Expressions.constant(index)), Primitive.box(type));
      return EnumUtils.convert(boxed, storage == null ? type : storage);
    };
    BlockBuilder block = new BlockBuilder();
    Expression value = RexToLixTranslator.translateProjects(
            program,
            CalciteTypes.FACTORY,
            SqlConformanceEnum.LENIENT,
            block,
            null,
            null,
            Expressions.constant(null, DataContext.class),
            getter,
            null)
        .get(0);
    block.add(Expressions.return_(null, Expressions.box(value)));
    MemberDeclaration method = Expressions.methodDecl(
        Modifier.PUBLIC, Object.class, "apply", List.of(arguments), block.toBlock());
    // The finder moves helper objects, such as LIKE's cache of patterns, into fields.
    ClassDeclaration body = Expressions.classDecl(
            Modifier.PUBLIC, "Call", null, List.of(), new ArrayList<>(List.of(method)))
        .accept(ClassDeclarationFinder.create());
    return Expressions.toString(body.memberDeclarations, "\n", false);
  }
}
