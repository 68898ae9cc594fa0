package io.bennu.exec.measure;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Lists;
import io.bennu.api.admin.Measures;
import io.bennu.api.plan.Plan;
import io.bennu.exec.run.Node;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** A meter for each operator of one plan. It knows an operator by identity. */
public final class Meters {
  /** Measures nothing. */
  public static final Meters NONE = new Meters(false);

  private final boolean countsSkips;
  private final IdentityHashMap<Plan, Meter> byOperator = new IdentityHashMap<>();
  private final IdentityHashMap<Meter, Measures> reported = new IdentityHashMap<>();

  private Meters(boolean countsSkips) {
    this.countsSkips = countsSkips;
  }

  /** For a plan {@link Plan#withDistinctScans with distinct scans}. */
  public static Meters of(Plan plan, boolean countsSkips) {
    Meters meters = new Meters(countsSkips);
    operators(plan).forEach(operator -> meters.byOperator.put(operator, new Meter()));
    return meters;
  }

  /** Each before its inputs. */
  private static List<Plan> operators(Plan plan) {
    List<Plan> all = new ArrayList<>(List.of(plan));
    plan.inputs().forEach(input -> all.addAll(operators(input)));
    return all;
  }

  /** Has a rewritten plan's operators count for those in the same places of the original. */
  public void share(Plan original, Plan rewritten) {
    Meter meter = byOperator.get(original);
    if (meter != null && original.getClass().equals(rewritten.getClass())) {
      byOperator.put(rewritten, meter);
      for (int i = 0; i < original.inputs().size(); i++) {
        share(original.inputs().get(i), rewritten.inputs().get(i));
      }
    }
  }

  /** The node, counted as the work of the operator if that is measured. */
  public Node around(Plan operator, Node node) {
    Meter meter = byOperator.get(operator);
    return meter == null
        ? node
        : new MeasuredNode(node, meter, operator instanceof Plan.Scan, countsSkips);
  }

  /** The node that {@link #around} was given, however often. */
  public static Node inside(Node node) {
    return node instanceof MeasuredNode measured ? inside(measured.node()) : node;
  }

  /**
   * Takes a store's figures for a part that it ran, as {@link #inOrder}. They are ignored if it ran
   * another plan in that part's place.
   */
  public void report(Plan part, List<Measures> figures) {
    List<Plan> operators = operators(part);
    for (int i = 0; i < operators.size() && figures.size() == operators.size(); i++) {
      Meter meter = byOperator.get(operators.get(i));
      if (meter != null) {
        reported.put(meter, figures.get(i));
      }
    }
  }

  public boolean measuresAny() {
    return !byOperator.isEmpty();
  }

  /** Counts one start of a part that runs elsewhere. */
  public void countRun(Plan part) {
    if (measuresAny()) {
      operators(part).stream()
          .map(byOperator::get)
          .filter(Objects::nonNull)
          .forEach(meter -> meter.runs.increment());
    }
  }

  /** Adds what such a part did to some of its rows, as {@link #inOrder}. Any thread may call it. */
  public void add(Plan part, List<Measures> figures) {
    List<Plan> operators = operators(part);
    for (int i = 0; i < operators.size(); i++) {
      Meter meter = byOperator.get(operators.get(i));
      if (meter != null) {
        meter.add(figures.get(i));
      }
    }
  }

  /** The meters of the plan, each before those of its inputs. They keep no plan in memory. */
  public List<Supplier<Measures>> inOrder(Plan plan) {
    return Lists.map(
        operators(plan), operator -> requireNonNull(byOperator.get(operator))::measures);
  }

  public Measures of(Plan operator) {
    Meter meter = byOperator.get(operator);
    return meter == null ? Measures.NONE : reported.getOrDefault(meter, meter.measures());
  }
}
