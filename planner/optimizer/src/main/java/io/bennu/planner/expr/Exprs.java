package io.bennu.planner.expr;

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
    if (condition instanceof Expr.Literal && condition.equals(TRUE)) {
      return List.of();
    }
    return is(condition, Operator.AND) ? condition.operands() : List.of(condition);
  }

  private static Expr connect(Operator operator, Expr neutral, List<Expr> terms) {
    if (terms.size() == 1 && !is(terms.get(0), operator)) {
      return terms.get(0);
    }
    List<Expr> flat = new ArrayList<>(terms.size());
    for (int i = 0; i < terms.size(); i++) {
      Expr term = terms.get(i);
      if (is(term, operator)) {
        flat.addAll(term.operands());
      } else if (!(term instanceof Expr.Literal && term.equals(neutral))) {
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
    if (expr instanceof Expr.Field field) {
      return mapper.apply(field);
    }
    return expr.operands().isEmpty()
        ? expr
        : expr.mapOperands(operand -> mapFields(operand, mapper));
  }

  public static Expr renumber(Expr expr, IntUnaryOperator index) {
    return mapFields(expr, field -> {
      int place = index.applyAsInt(field.index());
      return place == field.index() ? field : new Expr.Field(place, field.type());
    });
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
    return usesOnce(exprs, sources, used);
  }

  private static boolean usesOnce(List<Expr> exprs, List<Expr> sources, BitSet used) {
    for (int i = 0; i < exprs.size(); i++) {
      if (!usesOnce(exprs.get(i), sources, used)) {
        return false;
      }
    }
    return true;
  }

  private static boolean usesOnce(Expr expr, List<Expr> sources, BitSet used) {
    if (!(expr instanceof Expr.Field field)) {
      return usesOnce(expr.operands(), sources, used);
    }
    Expr source = sources.get(field.index());
    boolean again = used.get(field.index());
    used.set(field.index());
    return isStable(source) && (!again || source.operands().isEmpty());
  }

  public static BitSet usedFields(List<Expr> exprs) {
    BitSet used = new BitSet();
    collectFields(exprs, used);
    return used;
  }

  public static BitSet usedFields(Expr expr) {
    return usedFields(List.of(expr));
  }

  private static void collectFields(List<Expr> exprs, BitSet used) {
    for (int i = 0; i < exprs.size(); i++) {
      if (exprs.get(i) instanceof Expr.Field field) {
        used.set(field.index());
      } else {
        collectFields(exprs.get(i).operands(), used);
      }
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
    List<Expr> operands = expr.operands();
    for (int i = 0; i < operands.size(); i++) {
      if (calls(operands.get(i), marker)) {
        return true;
      }
    }
    return expr instanceof Expr.External external && marker.isInstance(external.function());
  }
}
