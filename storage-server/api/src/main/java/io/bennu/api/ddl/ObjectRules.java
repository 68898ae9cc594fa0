package io.bennu.api.ddl;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.JavaFunction;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.Schema;
import io.bennu.api.catalog.Sequence;
import io.bennu.api.catalog.SequenceOptions;
import io.bennu.api.error.BennuException;
import java.util.Optional;

/** Creates schemas, sequences and functions. */
final class ObjectRules {
  private static final long SEQUENCE_CACHE = 100;

  private ObjectRules() {}

  static void createSchema(Draft draft, ObjectDdl.CreateSchema ddl) {
    Names.requireOwner(draft, CatalogObject.GLOBAL, "schema " + ddl.name());
    if (Names.claim(draft, CatalogObject.Kind.SCHEMA, ddl.name(), ddl.ifNotExists())) {
      draft.put(new Schema(draft.newId(), 1, CatalogObject.GLOBAL, ddl.name()));
    }
  }

  static void createSequence(Draft draft, ObjectDdl.CreateSequence ddl) {
    if (Names.claim(draft, CatalogObject.Kind.SEQUENCE, ddl.name(), ddl.ifNotExists())) {
      SequenceOptions options;
      try {
        options = ddl.sequence().resolve(SEQUENCE_CACHE);
      } catch (BennuException e) {
        throw e.at("Sequence " + ddl.name());
      }
      draft.put(new Sequence(draft.newId(), 1, draft.tenant(), ddl.name(), options, null));
    }
  }

  static void createFunction(Draft draft, ObjectDdl.CreateFunction ddl) {
    Optional<CatalogObject> old =
        Names.own(draft, CatalogObject.Kind.FUNCTION, ddl.name()).filter(any -> ddl.orReplace());
    if (old.isPresent()
        || Names.claim(draft, CatalogObject.Kind.FUNCTION, ddl.name(), ddl.ifNotExists())) {
      long id = old.map(CatalogObject::id).orElseGet(draft::newId);
      draft.put(new JavaFunction(
          id,
          draft.nextVersion(id),
          draft.tenant(),
          ddl.name(),
          ddl.parameters(),
          ddl.returns(),
          ddl.className(),
          ddl.methodName()));
    }
  }
}
