package io.bennu.planner.expr;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;

/** Takes expressions apart and puts them together. Nothing here checks a type. */
public final class Exprs {
  public static final Expr TRUE = new Expr.Literal(true, DataType.BOOLEAN);
  public static final Expr FALSE = new Expr.Literal(false, DataType.BOOLEAN);

  /** Marks a function that can differ from row to row, though it reads no field. */
  public interface Varying extends Expr.RowFunction {}

  /** Marks a function that can differ each time that it runs. */
  public interface Volatile extends Varying {}

  private Exprs() {}

  public static Expr call(Operator operator, DataType type, Expr... operands) {
    return new Expr.Call(operator, List.of(operands), type);
  }

  public static Expr predicate(Operator operator, Expr... operands) {
    return call(operator, DataType.BOOLEAN, operands);
  }

  public static boolean is(Expr expr, Operator operator) {
    return expr instanceof Expr.Call call && call.operator() == operator;
  }

  public static boolean isNull(Expr expr) {
    return expr instanceof Expr.Literal literal && literal.value() == null;
  }

  public static Expr and(List<Expr> terms) {
    return connect(Operator.AND, TRUE, terms);
  }

  public static Expr or(List<Expr> terms) {
    return connect(Operator.OR, FALSE, terms);
  }

  public static List<Expr> conjuncts(Expr condition) {
    if (condition.equals(TRUE)) {
      return List.of();
    }
    return is(condition, Operator.AND) ? condition.operands() : List.of(condition);
  }

  private static Expr connect(Operator operator, Expr neutral, List<Expr> terms) {
    List<Expr> flat = new ArrayList<>();
    for (Expr term : terms) {
      if (is(term, operator)) {
        flat.addAll(term.operands());
      } else if (!term.equals(neutral)) {
        flat.add(term);
      }
    }
    if (flat.size() <= 1) {
      return flat.isEmpty() ? neutral : flat.get(0);
    }
    return new Expr.Call(operator, List.copyOf(flat), DataType.BOOLEAN);
  }

  /** One field for each of the types, from field 0. */
  public static List<Expr> fields(List<DataType> types) {
    Expr[] fields = new Expr[types.size()];
    for (int i = 0; i < fields.length; i++) {
      fields[i] = new Expr.Field(i, types.get(i));
    }
    return List.of(fields);
  }

  public static Expr mapFields(Expr expr, Function<Expr.Field, Expr> mapper) {
    return expr instanceof Expr.Field field
        ? mapper.apply(field)
        : expr.mapOperands(operand -> mapFields(operand, mapper));
  }

  public static Expr renumber(Expr expr, IntUnaryOperator index) {
    return mapFields(expr, field -> new Expr.Field(index.applyAsInt(field.index()), field.type()));
  }

  /** Puts each source in the place of the field with its index. */
  public static Expr substitute(Expr expr, List<Expr> sources) {
    return mapFields(expr, field -> {
      Expr source = sources.get(field.index());
      // A bare parameter in a comparison would lose the conversion that it has as a column.
      return source instanceof Expr.Parameter ? call(Operator.CAST, source.type(), source) : source;
    });
  }

  /** Whether substituting the sources into these expressions would compute nothing twice. */
  public static boolean canSubstitute(List<Expr> exprs, List<Expr> sources) {
    BitSet used = new BitSet();
    return Lists.all(exprs, expr -> usesOnce(expr, sources, used));
  }

  private static boolean usesOnce(Expr expr, List<Expr> sources, BitSet used) {
    if (!(expr instanceof Expr.Field field)) {
      return Lists.all(expr.operands(), operand -> usesOnce(operand, sources, used));
    }
    Expr source = sources.get(field.index());
    boolean again = used.get(field.index());
    used.set(field.index());
    return isStable(source) && (!again || source.operands().isEmpty());
  }

  public static BitSet usedFields(List<Expr> exprs) {
    BitSet used = new BitSet();
    exprs.forEach(expr -> collectFields(expr, used));
    return used;
  }

  public static BitSet usedFields(Expr expr) {
    return usedFields(List.of(expr));
  }

  private static void collectFields(Expr expr, BitSet used) {
    if (expr instanceof Expr.Field field) {
      used.set(field.index());
    }
    for (Expr operand : expr.operands()) {
      collectFields(operand, used);
    }
  }

  /** Whether it gives the same value for the same row throughout one execution. */
  public static boolean isStable(Expr expr) {
    return !calls(expr, Volatile.class);
  }

  /** Whether it has one value throughout one execution. */
  public static boolean isConstant(Expr expr) {
    return expr.scalar() && !calls(expr, Varying.class);
  }

  /** Whether it calls a function of this class. */
  public static boolean calls(Expr expr, Class<?> marker) {
    return (expr instanceof Expr.External external && marker.isInstance(external.function()))
        || Lists.any(expr.operands(), operand -> calls(operand, marker));
  }
}
