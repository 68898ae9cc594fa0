package io.bennu.planner.bind;

import io.bennu.api.Lists;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Plan.JoinType;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.unnest.Unnester;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Translates one join, with the subqueries in its condition and a right side that is LATERAL. */
final class JoinTranslator {
  private final JoinType type;
  private final Plan left;
  private final Plan right;
  private final List<Term> terms;

  private JoinTranslator(JoinType type, Plan left, Plan right, List<Term> terms) {
    this.type = type;
    this.left = left;
    this.right = right;
    this.terms = terms;
  }

  /** The right side is typed after the left, whose columns it may read. */
  static Plan translate(JoinType type, Plan left, Supplier<Plan> rightSide, Term condition) {
    List<Term> terms = TermTranslator.conjuncts(condition);
    if (terms.isEmpty()
        || !(terms.get(0) instanceof Term.Call call
            && call.operator() instanceof Lateral lateral)) {
      return new JoinTranslator(type, left, rightSide.get(), terms).plan();
    }
    Unnester rows = new Unnester(left);
    List<Expr> read = new TermTranslator(left).translateAll(call.operands());
    lateral.columns().bind(read.stream().map(rows::fromInside).toList());
    Plan right = rightSide.get();
    Plan partners = new JoinTranslator(type, left, right, terms).partnersOfLeft(rows);
    return type == JoinType.LEFT && lateral.unnests() && partners.equals(right)
        ? rows.lateral(Unnesting.padded(right), false)
        : rows.lateral(partners, type == JoinType.LEFT);
  }

  private Plan plan() {
    if (type != JoinType.INNER) {
      return outer();
    }

    TermTranslator pair = new TermTranslator(join(left, right, List.of()));
    List<Expr> on =
        Lists.map(Lists.filter(terms, term -> !TermTranslator.hasSubquery(term)), pair::conjunct);
    return TermTranslator.filter(
        join(left, right, on), Lists.filter(terms, TermTranslator::hasSubquery));
  }

  /** A subquery that reads one side is worked out on that side, before the join. */
  private Plan outer() {
    int width = left.types().size();
    TermTranslator onLeft = new TermTranslator(left);
    TermTranslator onRight = new TermTranslator(right, pair(0, 0), Map.of());
    Map<Term, Expr> values = new HashMap<>();
    Map<Term, Expr> rightValues = new HashMap<>();
    for (Term.Call subquery : TermTranslator.callsOf(Subquery.class, terms)) {
      BitSet read = subquery.fields(new BitSet());
      if (read.length() <= width) {
        values.put(subquery, onLeft.inCondition(subquery));
      } else if (read.nextSetBit(0) >= width) {
        rightValues.put(subquery, onRight.inCondition(subquery));
      } else {
        return rowByRow();
      }
    }
    int start = onLeft.input().types().size();
    rightValues.forEach((node, value) -> values.put(node, Exprs.renumber(value, i -> i + start)));
    List<Expr> columns = pair(0, start);
    TermTranslator both =
        new TermTranslator(join(onLeft.input(), onRight.input(), List.of()), columns, values);
    Plan joined = join(onLeft.input(), onRight.input(), Lists.map(terms, both::conjunct));
    return joined.types().size() == columns.size() ? joined : new Plan.Project(joined, columns);
  }

  /** Finds the partners of each row as a correlated subquery would. */
  private Plan rowByRow() {
    Unnester leftRows = new Unnester(left);
    Unnester rightRows = new Unnester(right);
    JoinTranslator sides = new JoinTranslator(type, leftRows.plan(), rightRows.plan(), terms);
    if (type == JoinType.RIGHT) {
      return new Plan.Project(
          rightRows.lateral(sides.partnersOfRight(rightRows), true),
          pair(right.types().size(), 0));
    }
    Plan kept = leftRows.lateral(sides.partnersOfLeft(leftRows), true);
    if (type == JoinType.LEFT) {
      return kept;
    } else if (!Unnester.isRepeatable(kept)) {
      throw SqlError.UNSUPPORTED.with("A FULL JOIN whose ON has a subquery over both sides is not"
          + " supported together with RAND() or a sequence.");
    }
    rightRows.keepIfExists(sides.partnersOfRight(rightRows), false);
    List<Expr> padded = new ArrayList<>();
    left.types().forEach(column -> padded.add(new Expr.Literal(null, column)));
    padded.addAll(Exprs.fields(right.types()));
    return new Plan.Concat(List.of(kept, new Plan.Project(rightRows.plan(), padded)));
  }

  private Plan partnersOfLeft(Unnester rows) {
    List<Expr> columns = pair(0, 0);
    columns.subList(0, left.types().size()).replaceAll(rows::fromInside);
    return TermTranslator.filter(right, columns, terms);
  }

  private Plan partnersOfRight(Unnester rows) {
    List<Expr> columns = pair(0, 0);
    columns.subList(left.types().size(), columns.size()).replaceAll(rows::fromInside);
    return TermTranslator.filter(left, columns, terms);
  }

  /** The columns of the left and of the right, as fields that start at these places. */
  private List<Expr> pair(int leftStart, int rightStart) {
    List<Expr> columns = new ArrayList<>();
    Exprs.fields(left.types()).forEach(f -> columns.add(Exprs.renumber(f, i -> i + leftStart)));
    Exprs.fields(right.types()).forEach(f -> columns.add(Exprs.renumber(f, i -> i + rightStart)));
    return columns;
  }

  private Plan join(Plan first, Plan second, List<Expr> on) {
    return new Plan.Join(type, first, second, List.of(), Exprs.and(on));
  }
}
