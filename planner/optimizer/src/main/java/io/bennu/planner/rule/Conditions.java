package io.bennu.planner.rule;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.planner.expr.Comparisons;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reasons about conditions that pick rows, where NULL counts as false. */
final class Conditions {
  private Conditions() {}

  /** The conjuncts, with NOT moved inside AND, OR and comparisons, and constants on the right. */
  static List<Expr> conjuncts(@Nullable Expr condition) {
    return condition == null ? List.of() : Exprs.conjuncts(normalize(condition, false));
  }

  private static Expr normalize(Expr condition, boolean negated) {
    if (condition instanceof Expr.Field) {
      // As a comparison, it can narrow a key or an index.
      return Exprs.predicate(Operator.EQUAL, condition, negated ? Exprs.FALSE : Exprs.TRUE);
    }
    if (!(condition instanceof Expr.Call call)) {
      return negated ? Exprs.predicate(Operator.NOT, condition) : condition;
    }
    Operator operator = call.operator();
    List<Expr> operands = call.operands();
    if (operator == Operator.NOT) {
      return normalize(operands.get(0), !negated);
    } else if (operator == Operator.EQUAL
        && operands.get(0) instanceof Expr.Call
        && (operands.get(1).equals(Exprs.TRUE) || operands.get(1).equals(Exprs.FALSE))) {
      return normalize(operands.get(0), negated == operands.get(1).equals(Exprs.TRUE));
    } else if (operator == Operator.IS_TRUE && !negated) {
      return normalize(operands.get(0), false);
    } else if (operator == Operator.AND || operator == Operator.OR) {
      List<Expr> terms = Lists.map(operands, term -> normalize(term, negated));
      return (operator == Operator.AND) != negated ? Exprs.and(terms) : factored(Exprs.or(terms));
    } else if (negated && operator.isComparison()) {
      return normalize(new Expr.Call(Comparisons.opposite(operator), operands, call.type()), false);
    } else if (negated) {
      return switch (operator) {
        case IS_NULL -> Exprs.predicate(Operator.IS_NOT_NULL, operands.get(0));
        case IS_NOT_NULL -> Exprs.predicate(Operator.IS_NULL, operands.get(0));
        default -> Exprs.predicate(Operator.NOT, call);
      };
    } else if (operator.isComparison()
        && operands.get(0).scalar()
        && !operands.get(1).scalar()) {
      return Exprs.predicate(operator.mirror(), operands.get(1), operands.get(0));
    }
    return call;
  }

  /** Turns {@code (a AND b) OR (a AND c)} into {@code a AND (b OR c)}, unless a can fail. */
  private static Expr factored(Expr or) {
    if (!Exprs.is(or, Operator.OR)) {
      return or;
    }
    Set<Expr> common = new LinkedHashSet<>(Exprs.conjuncts(or.operands().get(0)));
    for (int i = 1; i < or.operands().size() && !common.isEmpty(); i++) {
      common.retainAll(new HashSet<>(Exprs.conjuncts(or.operands().get(i))));
    }
    common.removeIf(term -> !isPlainTest(term));
    if (common.isEmpty()) {
      return or;
    }
    List<Expr> rests = Lists.map(
        or.operands(),
        term -> Exprs.and(Lists.filter(Exprs.conjuncts(term), own -> !common.contains(own))));
    Expr rest = rests.contains(Exprs.TRUE) ? Exprs.TRUE : Exprs.or(rests);
    return Exprs.and(Plans.both(List.copyOf(common), List.of(rest)));
  }

  /** The conjuncts that only test one field against values, by that field. */
  static Map<Integer, List<Expr>> testsByField(List<Expr> conjuncts) {
    Map<Integer, List<Expr>> tests = new HashMap<>();
    for (Expr term : conjuncts) {
      BitSet used = Exprs.usedFields(term);
      if (used.cardinality() == 1 && isPlainTest(term)) {
        tests.computeIfAbsent(used.nextSetBit(0), field -> new ArrayList<>()).add(term);
      }
    }
    return tests;
  }

  /** The strongest condition that follows from this one and has only the accepted terms. */
  static Expr implied(Expr condition, Predicate<Expr> accepted) {
    boolean and = Exprs.is(condition, Operator.AND);
    if (!and && !Exprs.is(condition, Operator.OR)) {
      return accepted.test(condition) ? condition : Exprs.TRUE;
    }
    List<Expr> terms = Lists.map(condition.operands(), term -> implied(term, accepted));
    if (and) {
      return Exprs.and(terms);
    }
    return terms.contains(Exprs.TRUE) ? Exprs.TRUE : Exprs.or(terms);
  }

  /** Whether the condition cannot be true when all of the given fields are NULL. */
  static boolean rejectsNulls(Expr condition, IntPredicate fields) {
    if (!(condition instanceof Expr.Call call)) {
      return isNullWith(condition, fields);
    }
    List<Expr> operands = call.operands();
    return switch (call.operator()) {
      case AND -> Lists.any(operands, term -> rejectsNulls(term, fields));
      case OR -> Lists.all(operands, term -> rejectsNulls(term, fields));
      case IS_NOT_NULL -> isNullWith(operands.get(0), fields);
      default -> isNullWith(call, fields);
    };
  }

  private static boolean isNullWith(Expr expr, IntPredicate fields) {
    if (!(expr instanceof Expr.Call call)) {
      return expr instanceof Expr.Field field && fields.test(field.index());
    }
    return switch (call.operator()) {
      case AND, OR, IS_NULL, IS_NOT_NULL, IS_TRUE, IS_FALSE, CASE, COALESCE, CONCAT -> false;
      case IN -> isNullWith(call.operands().get(0), fields);
      default -> Lists.any(call.operands(), operand -> isNullWith(operand, fields));
    };
  }

  /** Whether it only tests fields against values, and so fails in no row that it is tried on. */
  static boolean isPlainTest(Expr condition) {
    if (!(condition instanceof Expr.Call call)) {
      return condition instanceof Expr.Field || (condition.scalar() && condition.portable());
    }
    return switch (call.operator()) {
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, NEGATE, CASE, COALESCE, CAST ->
        call.scalar() && call.portable();
      default -> Lists.all(call.operands(), Conditions::isPlainTest);
    };
  }

  static boolean readsOnly(Expr expr, int from, int to) {
    return reads(expr, field -> field >= from && field < to);
  }

  /** Whether each field that it reads is an allowed one. */
  static boolean reads(Expr expr, IntPredicate allowed) {
    if (expr instanceof Expr.Field field) {
      return allowed.test(field.index());
    }
    List<Expr> operands = expr.operands();
    for (int i = 0; i < operands.size(); i++) {
      if (!reads(operands.get(i), allowed)) {
        return false;
      }
    }
    return true;
  }
}
