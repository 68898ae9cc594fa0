package io.bennu.api.io;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the shape of a declared type. */
public final class Shapes {
  private static final Shape BOOLEAN =
      plain(Boolean.class, (value, to) -> to.out.putBoolean(value), from -> from.in.getBoolean());
  private static final Shape LONG =
      plain(Long.class, (value, to) -> to.out.putLong(value), from -> from.in.getLong());
  private static final Shape INT = plain(
      Integer.class, (value, to) -> to.out.putSignedCount(value), from -> from.in.getSignedCount());
  private static final Shape DOUBLE = plain(
      Double.class,
      (value, to) -> to.out.putLong(Double.doubleToLongBits(value)),
      from -> Double.longBitsToDouble(from.in.getLong()));
  private static final Shape VALUE =
      shape((value, to) -> ValueCodec.write(value, to.out), from -> ValueCodec.read(from.in));

  private static final Shape KEY = plain(
      Key.class,
      (value, to) -> {
        to.out.putBoolean(value.isMax());
        to.out.putBytes(value.bytes());
      },
      from -> {
        boolean max = from.in.getBoolean();
        Key key = Key.wrap(from.in.getBytes());
        return max ? Key.MAX : key;
      });

  private static final Map<Type, Shape> KNOWN = new ConcurrentHashMap<>(Map.ofEntries(
      Map.entry(boolean.class, BOOLEAN),
      Map.entry(int.class, INT),
      Map.entry(long.class, LONG),
      Map.entry(double.class, DOUBLE),
      Map.entry(Boolean.class, orNull(BOOLEAN)),
      Map.entry(Integer.class, orNull(INT)),
      Map.entry(Long.class, orNull(LONG)),
      Map.entry(Double.class, orNull(DOUBLE)),
      Map.entry(Object.class, VALUE),
      Map.entry(Key.class, KEY),
      Map.entry(
          String.class,
          orNull(plain(
              String.class, (value, to) -> to.out.putString(value), from -> from.in.getString()))),
      Map.entry(
          byte[].class,
          orNull(plain(
              byte[].class, (value, to) -> to.out.putBytes(value), from -> from.in.getBytes())))));

  private Shapes() {}

  static Shape of(Type type) {
    if (type instanceof WildcardType bounded) {
      return of(bounded.getUpperBounds()[0]);
    } else if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      if (generic.getRawType().equals(List.class)) {
        return new ListShape(of(arguments[0]));
      } else if (generic.getRawType().equals(Map.class)) {
        return orNull(map(of(arguments[0]), of(arguments[1])));
      }
    } else if (type instanceof Class<?> declared) {
      return KNOWN.computeIfAbsent(declared, unknown -> ofClass(declared));
    }
    throw new IllegalArgumentException(type + " has no form as bytes");
  }

  /** For a name that a later version may have added. */
  public static BennuException unknown(String what) {
    return SqlError.UNSUPPORTED.with("This version of Bennu does not know the " + what
        + ". Use the same version for the driver and the server.");
  }

  private static Shape ofClass(Class<?> type) {
    if (type.isEnum()) {
      return constant(type);
    } else if (type.isRecord()) {
      return new RecordShape(type, type.getSimpleName());
    } else if (type.isSealed()) {
      return new SealedShape(type);
    }
    throw SqlError.UNSUPPORTED.with("A " + type.getSimpleName() + " cannot be stored or sent.");
  }

  private static Shape constant(Class<?> type) {
    Map<String, Object> byName = Arrays.stream(type.getEnumConstants())
        .collect(Collectors.toMap(constant -> ((Enum<?>) constant).name(), constant -> constant));
    return shape(
        (value, to) -> {
          if (to.isNew(value) && value instanceof Enum<?> constant) {
            to.out.putString(constant.name());
            to.share(constant);
          }
        },
        from -> {
          int count = from.in.getCount();
          if (count != Shape.FOLLOWS) {
            return from.earlier(count, type);
          }
          String name = from.in.getString();
          Object constant = byName.get(name);
          if (constant == null) {
            throw unknown(type.getSimpleName() + " '" + name + "'");
          }
          return from.share(constant);
        });
  }

  /** A class and not lambdas, since deep trees recurse through it and frames are scarce. */
  private record ListShape(Shape item) implements Shape {
    @Override
    public void write(@Nullable Object value, Writing to) {
      to.out.putBoolean(value != null);
      if (value instanceof List<?> items) {
        to.out.putCount(items.size());
        for (Object each : items) {
          item.write(each, to);
        }
      }
    }

    @Override
    public @Nullable Object read(Reading from) {
      if (!from.in.getBoolean()) {
        return null;
      }
      List<@Nullable Object> items = new ArrayList<>();
      for (int left = from.in.getCount(); left > 0; left--) {
        items.add(item.read(from));
      }
      return items.contains(null) ? Collections.unmodifiableList(items) : List.copyOf(items);
    }
  }

  private static Shape map(Shape key, Shape item) {
    return shape(
        (value, to) -> {
          Map<?, ?> entries = (Map<?, ?>) Objects.requireNonNull(value);
          to.out.putCount(entries.size());
          entries.forEach((name, each) -> {
            key.write(name, to);
            item.write(each, to);
          });
        },
        from -> {
          Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
          for (int left = from.in.getCount(); left > 0; left--) {
            entries.put(key.read(from), item.read(from));
          }
          return Collections.unmodifiableMap(entries);
        });
  }

  private static Shape orNull(Shape contents) {
    return shape(
        (value, to) -> {
          to.out.putBoolean(value != null);
          if (value != null) {
            contents.write(value, to);
          }
        },
        from -> from.in.getBoolean() ? contents.read(from) : null);
  }

  private static <T> Shape plain(
      Class<T> type, BiConsumer<T, Shape.Writing> write, Function<Shape.Reading, T> read) {
    return shape(
        (value, to) -> write.accept(type.cast(Objects.requireNonNull(value)), to), read::apply);
  }

  private interface Writer {
    void write(@Nullable Object value, Shape.Writing to);
  }

  private interface Reader {
    @Nullable
    Object read(Shape.Reading from);
  }

  private static Shape shape(Writer writer, Reader reader) {
    return new Shape() {
      @Override
      public void write(@Nullable Object value, Writing to) {
        writer.write(value, to);
      }

      @Override
      public @Nullable Object read(Reading from) {
        return reader.read(from);
      }
    };
  }
}
