package io.bennu.exec;

import io.bennu.api.Cursor;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableReader;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.measure.Meters;
import io.bennu.exec.operator.Fragment;
import io.bennu.exec.operator.FragmentRunner;
import io.bennu.exec.operator.NodeCompiler;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.spill.Workspace;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A plan made ready to run, any number of times and by several threads at once. Immutable. */
public final class CompiledPlan {

  private final Node root;
  private final List<Plan> delegatedPlans;
  private final Workspace workspace;

  private CompiledPlan(Node root, List<Plan> delegatedPlans, Workspace workspace) {
    this.workspace = workspace;
    this.root = root;
    this.delegatedPlans = delegatedPlans;
  }

  public static CompiledPlan of(Plan plan) {
    return of(plan, subtree -> false);
  }

  /** Leaves each maximal subtree that the predicate accepts for someone else to run. */
  public static CompiledPlan of(Plan plan, Predicate<Plan> delegated) {
    return of(plan, delegated, Meters.NONE);
  }

  /** Likewise, and each of its runs adds to the meters. */
  public static CompiledPlan of(Plan plan, Predicate<Plan> delegated, Meters meters) {
    NodeCompiler compiler = new NodeCompiler(delegated, meters);
    Node root = compiler.compileRoot(plan);
    return new CompiledPlan(root, compiler.delegatedPlans(), Workspace.temporary());
  }

  /** For a portable plan whose tables are read by a {@link FragmentRunner}. */
  public static CompiledPlan withFragments(Plan plan, Meters meters, Workspace workspace) {
    return new CompiledPlan(
        NodeCompiler.withFragments(meters).compileRoot(plan), List.of(), workspace);
  }

  /** For a {@link Fragment#planToRun}. */
  public static CompiledPlan ofFragment(Plan plan, Meters meters) {
    Node root = new NodeCompiler(part -> false, meters).compileFragment(plan);
    return new CompiledPlan(root, List.of(), Workspace.temporary());
  }

  /** The same plan with other memory and another folder than {@link Workspace#temporary}. */
  public CompiledPlan in(Workspace other) {
    return new CompiledPlan(root, delegatedPlans, other);
  }

  public Workspace workspace() {
    return workspace;
  }

  public List<Plan> delegatedPlans() {
    return delegatedPlans;
  }

  /**
   * Starts a run, whose work begins at the first {@link Cursor#next}. Once the cursor is closed,
   * has ended or has failed, no thread touches the tables any more.
   *
   * @param parameters the caller may reuse the array once this returns
   * @param cancelled polled between batches, by any thread; gives {@link SqlError#CANCELLED}
   */
  public Cursor open(@Nullable Object[] parameters, TableReader tables, BooleanSupplier cancelled) {
    return open(parameters, tables, cancelled, CompiledPlan::noDelegate);
  }

  private static Cursor noDelegate(int index) {
    throw new IllegalStateException("nothing was given to open delegated plan " + index);
  }

  /**
   * Starts a run of a plan with delegated parts.
   *
   * @param delegates opens one of the {@link #delegatedPlans}, at most once each. The run closes
   *     those cursors. Any thread may call it and them, but only one at a time, and only during a
   *     call on the returned cursor.
   */
  public Cursor open(
      @Nullable Object[] parameters,
      TableReader tables,
      BooleanSupplier cancelled,
      IntFunction<Cursor> delegates) {
    return new PlanCursor(
        root, run(parameters.clone(), tables, cancelled, delegates, workspace), null);
  }

  /**
   * As {@link #open}, for a plan without side effects or delegated parts. The collector does not
   * move large arrays, so the heap can lack room for one that the budget allows. If that happens
   * before the first row, the run starts again and spills early.
   */
  public Cursor openRepeatable(
      @Nullable Object[] parameters, TableReader tables, BooleanSupplier cancelled) {
    @Nullable Object[] own = parameters.clone();
    return new PlanCursor(
        root,
        run(own, tables, cancelled, CompiledPlan::noDelegate, workspace),
        () -> run(own, tables, cancelled, CompiledPlan::noDelegate, workspace.frugal()));
  }

  private Run run(
      @Nullable Object[] parameters,
      TableReader tables,
      BooleanSupplier cancelled,
      IntFunction<Cursor> delegates,
      Workspace in) {
    return new Run(
        new Bindings(parameters, in, cancelled),
        tables,
        cancelled,
        delegatedPlans.isEmpty() ? null : delegates,
        in);
  }
}
