package io.bennu.planner.schema;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.QueryView;
import io.bennu.api.catalog.TableName;
import io.bennu.planner.PlanningContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;

/** Notes what the query of a new view names, while that is bound. */
final class ViewDraft extends ViewContext {
  private final Map<Long, Relation> relations = new LinkedHashMap<>();
  private final Set<Long> objects = new LinkedHashSet<>();
  private final Set<Integer> unqualified = new HashSet<>();

  ViewDraft(PlanningContext outer, TableName view) {
    super(outer, view, false);
  }

  @Override
  Relation admit(long id, Relation relation) {
    relations.put(id, relation);
    return relation;
  }

  @Override
  void noteTableName(SqlIdentifier written) {
    if (written.isSimple()) {
      unqualified.add(KeptSql.start(written));
    }
  }

  @Override
  public Optional<CatalogObject> object(CatalogObject.Kind kind, TableName name) {
    Optional<CatalogObject> object = super.object(kind, name);
    if (kind.canBeHidden()) {
      object.ifPresent(found -> objects.add(found.id()));
    }
    return object;
  }

  /** Where the statement names a table without its schema. */
  Set<Integer> unqualified() {
    return unqualified;
  }

  /** The tables, views, sequences and functions, with the columns that the query may use. */
  List<QueryView.Dependency> dependencies(ColumnUse use) {
    List<QueryView.Dependency> all = new ArrayList<>();
    relations.forEach((id, relation) -> {
      List<Integer> ids = use.of(relation).stream().map(Column::id).toList();
      boolean needsOne = ids.isEmpty() && relation instanceof Relation.Computed;
      all.add(new QueryView.Dependency(id, needsOne ? List.of(0) : ids));
    });
    objects.forEach(id -> all.add(new QueryView.Dependency(id, List.of())));
    return List.copyOf(all);
  }
}
