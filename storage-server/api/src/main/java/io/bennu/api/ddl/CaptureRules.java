package io.bennu.api.ddl;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.ChangeCapture;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Extent;
import org.jspecify.annotations.Nullable;

/** Creates and drops a {@link ChangeCapture}. */
final class CaptureRules {
  private CaptureRules() {}

  static void create(Draft draft, ObjectDdl.CreateCapture ddl) {
    Target parent = Target.named(draft, ddl.parent());
    Extent.Changes.requireKept(parent.table());
    if (Names.claimRelation(draft, ddl.name(), ddl.ifNotExists())) {
      draft.put(new ChangeCapture(
          draft.newId(),
          1,
          draft.tenant(),
          ddl.name(),
          parent.id(),
          parent.name(),
          ddl.scopes(),
          0));
    }
  }

  static void drop(Draft draft, ObjectDdl.DropCapture ddl) {
    CatalogObject object = draft.object(CatalogObject.Kind.VIEW, ddl.name()).orElse(null);
    if (object instanceof ChangeCapture capture
        && capture.parentId() == Target.named(draft, ddl.parent()).id()) {
      Names.requireOwner(draft, capture.tenant(), Names.describe(capture));
      Drops.object(draft, capture, false);
    } else if (!ddl.ifExists()) {
      throw SqlError.UNKNOWN_TABLE.with(
          ddl.parent() + " has no CDC named " + ddl.name().name() + ". Check its name.");
    }
  }

  /** Keeps a statement about views off a CDC object, which has its name among theirs. */
  static void requireNone(@Nullable CatalogObject view) {
    if (view instanceof ChangeCapture) {
      throw SqlError.NOT_WRITABLE.with(
          view.name() + " is a CDC object. It can be queried, or" + " dropped with DROP CDC.");
    }
  }
}
