package io.bennu.api.ddl;

import static java.util.Objects.requireNonNullElse;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.JavaFunction;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.Schema;
import io.bennu.api.catalog.Sequence;
import io.bennu.api.catalog.SequenceDefinition;
import io.bennu.api.catalog.SequenceOptions;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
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

  /** A counter never goes back, so the sequence is replaced by one with a new id. */
  static void restartSequence(Draft draft, ObjectDdl.RestartSequence ddl) {
    Sequence old = (Sequence) draft
        .object(CatalogObject.Kind.SEQUENCE, ddl.name())
        .orElseThrow(() -> Names.unknown(CatalogObject.Kind.SEQUENCE, ddl.name()));
    Names.requireOwner(draft, old.tenant(), Names.describe(old));
    draft.follow(Reference.users(old.id())).findFirst().ifPresent(user -> {
      throw SqlError.DEPENDENT_OBJECTS.with("Cannot restart %s, because %s depends on it."
          .formatted(Names.describe(old), Names.describe(user)));
    });
    SequenceOptions was = old.options();
    SequenceDefinition again = new SequenceDefinition(
        requireNonNullElse(ddl.start(), was.start()),
        was.increment(),
        was.min(),
        was.max(),
        was.cycle(),
        was.cache());
    draft.remove(old);
    createSequence(draft, new ObjectDdl.CreateSequence(old.name(), false, again));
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
