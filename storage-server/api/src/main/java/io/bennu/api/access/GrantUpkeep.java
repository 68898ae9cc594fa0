package io.bennu.api.access;

import io.bennu.api.Lists;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.Sequence;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.ddl.CatalogEdit;
import io.bennu.api.ddl.CatalogState;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What DDL does to grants: those on a dropped object end, and whoever makes an object gets some on
 * it. A store writes the result together with the DDL.
 */
public final class GrantUpkeep {
  private final Set<Long> goneIds = new HashSet<>();
  private final List<Grant> forMaker = new ArrayList<>();
  private @Nullable Securable goneSchema;

  /** The new id of a sequence that was restarted, which replaces the one that is gone. */
  private @Nullable Securable restarted;

  private GrantUpkeep() {}

  /** The catalog is the one before the edit. The caller is null if no session asked for it. */
  public static AccountEdit after(
      Ddl ddl, CatalogEdit edit, CatalogState catalog, @Nullable Caller caller) {
    GrantUpkeep upkeep = new GrantUpkeep();
    upkeep.noteTables(edit);
    upkeep.noteObjects(ddl, edit, catalog);
    long maker = caller == null || caller.rights().isAdmin() ? Caller.NOBODY : caller.userId();
    List<Holding> changed = new ArrayList<>();
    Accounts accounts = catalog.accounts();
    for (Principal holder : accounts.all()) {
      upkeep.follow(holder.id(), accounts.heldBy(holder), holder.id() == maker, changed);
    }
    return AccountEdit.granting(changed);
  }

  /** A table that is truncated, or replaced by its own past, keeps its origin and its grants. */
  private void noteTables(CatalogEdit edit) {
    for (TableSchema table : edit.dropped()) {
      goneIds.add(table.originId());
    }
    for (TableSchema table : edit.altered()) {
      goneIds.remove(table.originId());
    }
    for (CatalogEdit.NewTable table : edit.created()) {
      long origin = table.schema().originId();
      if (!goneIds.remove(origin)) {
        give(Securable.Kind.TABLE, origin, Securable.Kind.TABLE.privileges());
      }
    }
  }

  private void noteObjects(Ddl ddl, CatalogEdit edit, CatalogState catalog) {
    for (CatalogObject object : edit.removed()) {
      goneIds.add(object.id());
    }
    for (CatalogObject object : edit.stored()) {
      goneIds.remove(object.id());
      if (ddl instanceof ObjectDdl.RestartSequence) {
        restarted = Securable.of(Securable.Kind.SEQUENCE, object.id());
      } else if (edit.revival() == null && catalog.objects().get(object.id()) == null) {
        noteNew(object);
      }
    }
    if (ddl instanceof ObjectDdl.Drop drop && drop.kind() == CatalogObject.Kind.SCHEMA) {
      goneSchema = Securable.schema(drop.name().name());
    }
  }

  /**
   * A grant on a view reaches its tables' rows, so the view's maker gets none that would outlast
   * their rights on the tables.
   */
  private void noteNew(CatalogObject object) {
    if (object instanceof Sequence) {
      give(Securable.Kind.SEQUENCE, object.id(), Securable.Kind.SEQUENCE.privileges());
    } else if (object.kind() == CatalogObject.Kind.VIEW) {
      give(Securable.Kind.VIEW, object.id(), EnumSet.of(Privilege.ALTER));
    }
  }

  private void give(Securable.Kind kind, long id, Set<Privilege> privileges) {
    for (Privilege privilege : privileges) {
      forMaker.add(new Grant(privilege, Securable.of(kind, id)));
    }
  }

  private void follow(long holderId, HeldGrants held, boolean isMaker, List<Holding> changed) {
    List<Grant> gained = new ArrayList<>(isMaker ? forMaker : List.of());
    for (long id : goneIds) {
      for (Grant grant : held.on(id)) {
        if (restarted != null) {
          gained.add(new Grant(grant.privilege(), restarted));
        }
      }
      if (!held.on(id).isEmpty()) {
        changed.add(new Holding(holderId, id, List.of()));
      }
    }
    List<Grant> onSchemas = held.on(Securable.SCHEMAS);
    if (goneSchema != null && Lists.any(onSchemas, grant -> grant.on().equals(goneSchema))) {
      changed.add(new Holding(
          holderId,
          Securable.SCHEMAS,
          Lists.filter(onSchemas, grant -> !grant.on().equals(goneSchema))));
    }
    // All that is gained is on something new.
    gained.stream()
        .collect(Collectors.groupingBy(grant -> grant.on().id()))
        .forEach((id, grants) -> changed.add(new Holding(holderId, id, grants)));
  }
}
