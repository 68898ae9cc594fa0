package io.bennu.api.io;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A sealed interface, as the name of one of its records and that record's contents. */
final class SealedShape implements Shape {
  private final Class<?> type;
  private final Map<Class<?>, RecordShape> byClass = new HashMap<>();
  private final Map<String, RecordShape> byName = new HashMap<>();

  SealedShape(Class<?> type) {
    this.type = type;
    addCases(type);
  }

  private void addCases(Class<?> parent) {
    for (Class<?> child : parent.getPermittedSubclasses()) {
      if (child.isSealed()) {
        addCases(child);
      } else if (!byClass.containsKey(child)) {
        Class<?> outer = child.getEnclosingClass();
        String family = outer != null && outer != type && type.isAssignableFrom(outer)
            ? outer.getSimpleName() + "."
            : "";
        RecordShape shape = new RecordShape(child, family + child.getSimpleName());
        byClass.put(child, shape);
        if (!child.isRecord() || byName.put(shape.name(), shape) != null) {
          throw new IllegalArgumentException(child + " must be a record with a name of its own");
        }
      }
    }
  }

  @Override
  public void write(@Nullable Object value, Writing to) {
    RecordShape shape = value == null ? null : byClass.get(value.getClass());
    if (to.isNew(shape) && shape != null) {
      to.out.putString(shape.name());
      to.share(shape);
    }
    if (shape != null && value != null) {
      shape.writeContents(value, to);
    }
  }

  @Override
  public @Nullable Object read(Reading from) {
    int count = from.in.getCount();
    RecordShape shape = count == FOLLOWS
        ? from.share(named(from.in.getString()))
        : from.earlier(count, RecordShape.class);
    return shape == null ? null : named(shape.name()).readContents(from);
  }

  private RecordShape named(String name) {
    RecordShape shape = byName.get(name);
    if (shape == null) {
      throw Shapes.unknown(type.getSimpleName() + " '" + name + "'");
    }
    return shape;
  }
}
