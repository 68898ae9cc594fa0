package io.bennu.api.io;

import io.bennu.api.Lists;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.AnnotatedWildcardType;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Where a declared type lets a value be null, or hold a null. */
final class Nulls {
  private Nulls() {}

  /** Tests that a value has nulls only where the type is {@link Nullable}. */
  static Predicate<@Nullable Object> allowedBy(AnnotatedType type) {
    if (type instanceof AnnotatedWildcardType wildcard) {
      return allowedBy(wildcard.getAnnotatedUpperBounds()[0]);
    }
    boolean nullable = type.isAnnotationPresent(Nullable.class);
    if (!(type instanceof AnnotatedParameterizedType generic)) {
      return value -> value != null || nullable;
    }
    AnnotatedType[] arguments = generic.getAnnotatedActualTypeArguments();
    Predicate<@Nullable Object> key = allowedBy(arguments[0]);
    Predicate<@Nullable Object> item = allowedBy(arguments[arguments.length - 1]);
    return value -> value instanceof Map<?, ?> map
        ? map.keySet().stream().allMatch(key) && map.values().stream().allMatch(item)
        : value instanceof List<?> items ? Lists.all(items, item) : nullable;
  }
}
