package io.bennu.conformance.fuzz;

import io.bennu.api.catalog.TableSchema;
import io.bennu.api.type.DataType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Changes one part of a tree of records, to something else of its declared type. */
final class RecordEditor {
  private static final List<Object> VALUES = Arrays.asList(
      null,
      true,
      Long.MIN_VALUE,
      -1L,
      0L,
      Double.NaN,
      new BigDecimal("1e999999999"),
      new BigDecimal("0.001"),
      "",
      "%(",
      new byte[] {0},
      Instant.MAX,
      List.of(),
      List.of("a", 1L));

  private static final List<Integer> NUMBERS =
      List.of(0, -1, 1, 2, 3, -2, -1000, Integer.MAX_VALUE, Integer.MIN_VALUE);

  /** A part, and how to make the whole tree with another in its place. */
  private record Slot(Class<?> declared, Object value, UnaryOperator<Object> replace) {}

  private final List<Slot> slots = new ArrayList<>();

  private RecordEditor(Object root) {
    add(root, part -> part);
  }

  /** Returns the root itself if a record's constructor refuses the change. */
  static Object edit(Object root, int place, int choice) {
    RecordEditor editor = new RecordEditor(root);
    Slot slot = pick(editor.slots, place);
    try {
      return slot.replace.apply(editor.other(slot, choice));
    } catch (IllegalArgumentException refused) {
      return root;
    }
  }

  private void add(Object value, UnaryOperator<Object> replace) {
    if (value instanceof List<?> items) {
      for (int i = 0; i < items.size(); i++) {
        int index = i;
        Object item = items.get(i);
        add(item == null ? Object.class : familyOf(item), item, other -> {
          List<Object> copy = new ArrayList<>(items);
          copy.set(index, other);
          return replace.apply(copy);
        });
      }
    } else if (value instanceof Record record && !(value instanceof DataType)) {
      RecordComponent[] parts = record.getClass().getRecordComponents();
      Object[] values = Arrays.stream(parts).map(part -> get(part, record)).toArray();
      for (int i = 0; i < parts.length; i++) {
        int index = i;
        add(parts[i].getType(), values[i], other -> {
          Object[] copy = values.clone();
          copy[index] = other;
          return replace.apply(make(record.getClass(), copy));
        });
      }
    }
  }

  private void add(Class<?> declared, Object value, UnaryOperator<Object> replace) {
    slots.add(new Slot(declared, value, replace));
    // A schema has more parts than all the rest of a plan, so it is only replaced whole.
    if (declared != Object.class && !(value instanceof TableSchema)) {
      add(value, replace);
    }
  }

  private static Class<?> familyOf(Object item) {
    Class<?>[] families = item.getClass().getInterfaces();
    return item instanceof List
        ? List.class
        : families.length == 1 && families[0].isSealed() ? families[0] : item.getClass();
  }

  private Object other(Slot slot, int choice) {
    Class<?> type = slot.declared;
    if (type == Object.class) {
      return pick(VALUES, choice);
    } else if (slot.value instanceof Boolean truth) {
      return !truth;
    } else if (slot.value instanceof Integer) {
      return pick(NUMBERS, choice);
    } else if (slot.value instanceof Long number) {
      return number + pick(NUMBERS, choice);
    } else if (type.isEnum()) {
      return pick(List.of(type.getEnumConstants()), choice);
    } else if (type == DataType.class) {
      return pick(TypedValues.TYPES, choice);
    } else if (slot.value instanceof List<?> items && !items.isEmpty()) {
      List<Object> copy = new ArrayList<>(items);
      Object taken = copy.remove(choice / 3 % items.size());
      copy.addAll(0, Collections.nCopies(choice % 3, taken));
      return copy;
    }
    List<Object> alike = new ArrayList<>(type == String.class ? List.of("") : List.of());
    slots.stream()
        .map(Slot::value)
        .filter(value -> type != List.class && type != Map.class && type.isInstance(value))
        .forEach(alike::add);
    return alike.isEmpty() ? slot.value : pick(alike, choice);
  }

  private static Object get(RecordComponent part, Record record) {
    try {
      return part.getAccessor().invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Object make(Class<?> type, Object[] values) {
    Class<?>[] types = Arrays.stream(type.getRecordComponents())
        .map(RecordComponent::getType)
        .toArray(Class<?>[]::new);
    try {
      return type.getConstructor(types).newInstance(values);
    } catch (InvocationTargetException e) {
      throw new IllegalArgumentException(e);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  static <T> T pick(List<T> items, int choice) {
    return items.get(choice % items.size());
  }
}
