package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Change;
import io.bennu.api.Contention;
import io.bennu.api.Lists;
import io.bennu.api.PreparedChange;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Generator;
import io.bennu.api.catalog.Index;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.planner.PlannedStatement;
import io.bennu.planner.PlannedStatement.Verb;
import io.bennu.planner.schema.Relation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of a write statement that belong to one session. */
final class PreparedWrite {
  final PlannedStatement.Modify modify;
  final List<DataType> sourceTypes;

  /** One for each action. */
  final List<RowWriter> writers;

  /** Null unless its rows come from VALUES, and so from no read. */
  final @Nullable ListedRows listed;

  final @Nullable Duplicates duplicates;

  /** Finds the rows whose keys an INSERT must not repeat. */
  final KeyLookup keys;

  /** The statement as one call to the store, if it reads its rows and the store can run it. */
  final @Nullable PreparedChange inStore;

  /** One for each SET that changes a key. */
  final List<MovedCells> moves = new ArrayList<>();

  final Contention contention = new Contention();

  private final Environment environment;
  private @Nullable List<IndexFollower> uniqueIndexes;
  private final List<Index> indexes;

  PreparedWrite(Prepared prepared, Environment environment) {
    SharedPlan plan = prepared.plan;
    modify = (PlannedStatement.Modify) plan.statement;
    this.environment = environment;
    indexes = Lists.filter(
        plan.dependencies.indexes().getOrDefault(modify.table().id(), List.of()),
        index -> IndexFollower.canFollow(modify.table(), index, plan.dependencies));
    sourceTypes = modify.source().types();
    Relation.Stored target = modify.target();
    boolean phoenixMode = environment.options().phoenixMode();
    writers = modify.actions().stream()
        .map(action -> new RowWriter(
            target, plan.guards, action.kind(), action.columns(), phoenixMode, readsKey(action)))
        .toList();
    for (int i = 1; i < writers.size(); i++) {
      if (modify.actions().get(i - 1).when() == modify.actions().get(i).when()) {
        moves.add(new MovedCells(writers.get(i - 1), writers.get(i), environment));
      }
    }
    RowWriter first = writers.get(0);
    listed = modify.listed()
        ? new ListedRows((Plan.Rows) modify.source(), prepared, first, environment.sequences())
        : null;
    duplicates = modify.onDuplicate() == null
        ? null
        : new Duplicates(modify.onDuplicate(), prepared, first, environment);
    keys = new KeyLookup(
        first.layout, first.columns.subList(0, target.table().key().size()), environment::runner);
    for (Column part : target.hiddenKey()) {
      if (part.generator() instanceof Generator.Identity identity) {
        environment.sequences().hide(identity.sequenceId(), target.table().id());
      }
    }
    inStore = runsInStore(plan, environment.options())
        ? environment.change(new Change(
            target.table(),
            first.layout.guards(),
            List.of(
                new Change.Branch(requireNonNull(plan.source), modify.actions().get(0)))))
        : null;
  }

  private boolean readsKey(Change.Action action) {
    return action.kind() == Write.Kind.DELETE
        || (action.kind() == Write.Kind.UPSERT
            && (modify.verb() == Verb.UPDATE || modify.verb() == Verb.MERGE));
  }

  private boolean runsInStore(SharedPlan plan, SessionOptions options) {
    RowWriter writer = writers.get(0);
    int firstConverted =
        readsKey(modify.actions().get(0)) ? modify.table().key().size() : 0;
    return listed == null
        && duplicates == null
        && modify.returning() == null
        && !modify.table().options().raw()
        && modify.verb() != Verb.MERGE
        && writers.size() == 1
        && !writer.checksView()
        && plan.subqueries.isEmpty()
        && modify.source().portable()
        && options.storeCanConvert(writer.columns.subList(firstConverted, writer.columns.size()));
  }

  /** Those of its table that are kept up. */
  List<IndexFollower> uniqueIndexes() {
    if (uniqueIndexes == null) {
      uniqueIndexes = indexes.stream()
          .filter(index -> index.unique() && index.state() != Index.State.DISABLED)
          .map(index -> new IndexFollower(modify.table(), index, environment))
          .toList();
    }
    return uniqueIndexes;
  }

  boolean isBlindUpsert() {
    return isBlind() && modify.verb() == Verb.UPSERT;
  }

  /** Whether it is VALUES that can be written with no look at the table. */
  boolean isBlind() {
    return listed != null && duplicates == null && modify.returning() == null;
  }
}
