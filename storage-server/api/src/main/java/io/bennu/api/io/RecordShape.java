package io.bennu.api.io;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A record, as its components in order. It is made by its constructor, whose checks so apply. */
final class RecordShape implements Shape {
  private final Class<?> type;
  private final String name;

  /** Found at first use, since a component may have the record's own type. */
  private volatile @Nullable Members members;

  private static final class Members {
    final Method[] accessors;
    final Shape[] shapes;
    final Constructor<?> constructor;

    /** For each component. Found when first needed, as loading annotations would slow a start. */
    volatile @Nullable List<Predicate<@Nullable Object>> nullTests;

    Members(Class<?> type) throws NoSuchMethodException {
      RecordComponent[] parts = type.getRecordComponents();
      accessors = Arrays.stream(parts).map(RecordComponent::getAccessor).toArray(Method[]::new);
      shapes =
          Arrays.stream(parts).map(part -> Shapes.of(part.getGenericType())).toArray(Shape[]::new);
      constructor = type.getDeclaredConstructor(
          Arrays.stream(parts).map(RecordComponent::getType).toArray(Class<?>[]::new));
      Method.setAccessible(accessors, true);
      constructor.setAccessible(true);
    }
  }

  RecordShape(Class<?> type, String name) {
    this.name = name;
    this.type = type;
  }

  String name() {
    return name;
  }

  @Override
  public void write(@Nullable Object value, Writing to) {
    if (to.isNew(value) && value != null) {
      if (to.recurring != null && to.recurring.type == type) {
        to.recurring.write(this, value, to);
      } else {
        writeContents(value, to);
      }
      to.share(value);
    }
  }

  @Override
  public @Nullable Object read(Reading from) {
    int count = from.in.getCount();
    if (count != FOLLOWS) {
      return from.earlier(count, type);
    }
    return from.share(
        from.recurring != null && from.recurring.type == type
            ? from.recurring.read(this, from)
            : readContents(from));
  }

  void writeContents(Object value, Writing to) {
    checkDepth(++to.depth);
    try {
      Members all = members();
      to.out.putCount(all.shapes.length);
      for (int i = 0; i < all.shapes.length; i++) {
        all.shapes[i].write(all.accessors[i].invoke(value), to);
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
    to.depth--;
  }

  Object readContents(Reading from) {
    checkDepth(++from.depth);
    try {
      Members all = members();
      int count = from.in.getCount();
      if (count != all.shapes.length && !mayEndAt(count)) {
        throw Shapes.unknown("form of " + name());
      }
      @Nullable Object[] values = new Object[all.shapes.length];
      for (int i = 0; i < count; i++) {
        values[i] = all.shapes[i].read(from);
      }
      from.depth--;
      if (from.foreign) {
        checkNulls(all, values);
      }
      return all.constructor.newInstance(values);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof BennuException refusal
          ? refusal
          : SqlError.DAMAGED_DATA.with("A record holds a " + name() + " that is not valid.", e);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Whether a record with so many components is from before its type gained the others. */
  private boolean mayEndAt(int count) {
    RecordComponent[] parts = type.getRecordComponents();
    return count < parts.length
        && Arrays.stream(parts, count, parts.length)
            .allMatch(part -> part.isAnnotationPresent(Added.class));
  }

  private void checkNulls(Members all, @Nullable Object[] values) {
    List<Predicate<@Nullable Object>> tests = all.nullTests;
    if (tests == null) {
      tests = Arrays.stream(type.getRecordComponents())
          .map(part -> Nulls.allowedBy(part.getAnnotatedType()))
          .toList();
      all.nullTests = tests;
    }
    for (int i = 0; i < values.length; i++) {
      if (!tests.get(i).test(values[i])) {
        throw SqlError.DAMAGED_DATA.with(
            "A record holds a " + name + " that lacks its " + all.accessors[i].getName() + ".");
      }
    }
  }

  private Members members() throws NoSuchMethodException {
    Members found = members;
    if (found == null) {
      found = new Members(type);
      members = found;
    }
    return found;
  }

  private static void checkDepth(int depth) {
    if (depth > RecordCodec.MAX_NESTING) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "The statement's plan is nested more than %d levels deep. Simplify the statement."
              .formatted(RecordCodec.MAX_NESTING));
    }
  }
}
