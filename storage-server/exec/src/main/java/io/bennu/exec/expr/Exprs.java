package io.bennu.exec.expr;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Questions about expressions, and rewrites of them. */
public final class Exprs {
  private Exprs() {}

  /** Whether it has one value for a whole run. */
  public static boolean isConstant(Expr expr) {
    if (expr instanceof Expr.Field || expr instanceof Expr.External) {
      return false;
    }
    return areConstant(expr.operands(), 0);
  }

  private static boolean areConstant(List<Expr> operands, int from) {
    for (int i = from; i < operands.size(); i++) {
      if (!isConstant(operands.get(i))) {
        return false;
      }
    }
    return true;
  }

  /** Whether it is a literal or a parameter. */
  public static boolean isValue(Expr expr) {
    return expr instanceof Expr.Literal || expr instanceof Expr.Parameter;
  }

  /** Whether every operand after the first is constant. */
  public static boolean testsAgainstConstants(Expr call) {
    return areConstant(call.operands(), 1);
  }

  /** The operands of nested calls of AND or OR, in order; any other expression is its own. */
  public static List<Expr> flatten(Operator operator, Expr expr) {
    if (!calls(operator, expr)) {
      return List.of(expr);
    } else if (!Lists.any(expr.operands(), operand -> calls(operator, operand))) {
      return expr.operands();
    }
    List<Expr> terms = new ArrayList<>();
    Deque<Expr> pending = new ArrayDeque<>(List.of(expr));
    while (!pending.isEmpty()) {
      Expr next = pending.pop();
      if (next instanceof Expr.Call call && call.operator() == operator) {
        for (int i = call.operands().size() - 1; i >= 0; i--) {
          pending.push(call.operands().get(i));
        }
      } else {
        terms.add(next);
      }
    }
    return terms;
  }

  private static boolean calls(Operator operator, Expr expr) {
    return expr instanceof Expr.Call call && call.operator() == operator;
  }

  /** The same call, except that a comparison has a constant on its right rather than its left. */
  public static Expr.Call constantLast(Expr.Call call) {
    List<Expr> operands = call.operands();
    return call.operator().isComparison() && isConstant(operands.get(0))
        ? new Expr.Call(
            call.operator().mirror(), List.of(operands.get(1), operands.get(0)), call.type())
        : call;
  }

  /** The terms of an OR, with each run of equalities between one field and values made an IN. */
  static List<Expr> alternatives(Expr or) {
    List<Expr> terms = flatten(Operator.OR, or);
    List<Expr> merged = new ArrayList<>();
    int from = 0;
    while (from < terms.size()) {
      Expr field = equatedField(terms.get(from));
      int to = from + 1;
      while (field != null && to < terms.size() && field.equals(equatedField(terms.get(to)))) {
        to++;
      }
      if (to - from == 1) {
        merged.add(terms.get(from));
      } else {
        List<Expr> operands = new ArrayList<>();
        operands.add(field);
        terms.subList(from, to).forEach(term -> operands.add(term.operands().get(1)));
        merged.add(new Expr.Call(Operator.IN, operands, DataType.BOOLEAN));
      }
      from = to;
    }
    return merged;
  }

  private static @Nullable Expr equatedField(Expr term) {
    return term instanceof Expr.Call call
            && call.operator() == Operator.EQUAL
            && call.operands().get(0) instanceof Expr.Field field
            && isValue(call.operands().get(1))
        ? field
        : null;
  }

  /** The expression cast to a type, unless it has that type. */
  public static Expr cast(Expr expr, DataType type) {
    return expr.type().equals(type) ? expr : new Expr.Call(Operator.CAST, List.of(expr), type);
  }

  /** The expression over other positions of its fields. */
  public static Expr moveFields(Expr expr, IntUnaryOperator newIndex) {
    return expr instanceof Expr.Field field
        ? new Expr.Field(newIndex.applyAsInt(field.index()), field.type())
        : expr.mapOperands(operand -> moveFields(operand, newIndex));
  }

  /** Whether it is {@code field = ANY(array)}, with the same array for all rows. */
  public static boolean testsFieldInArray(Expr expr) {
    return expr instanceof Expr.Function function
        && function.name().equals("EQUAL_ANY")
        && function.operands().get(0) instanceof Expr.Field
        && isConstant(function.operands().get(1));
  }

  /** Whether each field that it reads has an index from {@code from} up to {@code to}. */
  public static boolean readsOnly(Expr expr, int from, int to) {
    return expr instanceof Expr.Field field
        ? from <= field.index() && field.index() < to
        : Lists.all(expr.operands(), operand -> readsOnly(operand, from, to));
  }

  /** Sets the bit of each field that it reads. */
  public static void addFields(Expr expr, BitSet fields) {
    if (expr instanceof Expr.Field field) {
      fields.set(field.index());
    }
    expr.operands().forEach(operand -> addFields(operand, fields));
  }
}
