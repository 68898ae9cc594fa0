package io.bennu.functions;

import static io.bennu.functions.Parameter.ANY;
import static io.bennu.functions.Parameter.ARRAY;
import static io.bennu.functions.Parameter.ELEMENT;
import static io.bennu.functions.Parameter.TEXT;
import static io.bennu.functions.Parameter.WHOLE;

import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.ValueOrder;
import io.bennu.api.type.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The functions on arrays. As in Phoenix, those that add to an array take NULL for an empty one.
 */
final class ArrayFunctions {

  private static final Set<TypeKind> VARYING =
      Set.of(TypeKind.VARCHAR, TypeKind.VARBINARY, TypeKind.DECIMAL);

  private ArrayFunctions() {}

  static void define() {
    Signature.Result ofFirst = x -> DataType.arrayOf(x.get(0).type());
    Signature.Result likeFirst = Signature.Result::likeFirst;
    Library.addInternal("ARRAY")
        .repeating(ELEMENT)
        .takingNulls()
        .returns(
            ofFirst, a -> IntStream.range(0, a.count()).mapToObj(a::valueOrNull).toList());
    Library.add("ARRAY_ELEM", ARRAY, WHOLE)
        .returns(
            x -> x.get(0).type().elementType(),
            a -> a.whole(1) < 1 || a.whole(1) > a.array(0).size()
                ? null
                : a.array(0).get((int) a.whole(1) - 1));
    Library.add("ARRAY_LENGTH", ARRAY)
        .returns(DataType.INTEGER, a -> (long) a.array(0).size());
    Library.add("ARRAY_APPEND", ARRAY, ELEMENT)
        .takingNulls()
        .returns(
            likeFirst, a -> a.has(1) ? join(a, a.array(0), List.of(a.value(1))) : a.valueOrNull(0));
    Library.add("ARRAY_PREPEND", ELEMENT, ARRAY)
        .takingNulls()
        .returns(x -> x.get(1).type(), ArrayFunctions::prepend);
    Library.add("ARRAY_CAT", ARRAY, ARRAY)
        .takingNulls()
        .returns(likeFirst, a -> a.has(0) || a.has(1) ? join(a, a.array(0), a.array(1)) : null);
    Library.add("ARRAY_REMOVE", ARRAY, ELEMENT)
        .takingNulls()
        .returns(likeFirst, a -> a.has(0) && a.has(1) ? remove(a) : a.valueOrNull(0));
    Library.add("ARRAY_FILL", ELEMENT, WHOLE)
        .takingNulls()
        .returns(ofFirst, a -> a.has(1) ? fill(a) : null);
    Library.add("ARRAY_TO_STRING", ARRAY, TEXT)
        .optional(TEXT)
        .takingNulls()
        .returns(DataType.VARCHAR, a -> a.has(0) && a.has(1) ? toText(a) : null);
    Library.add("STRING_TO_ARRAY", TEXT, TEXT)
        .optional(TEXT)
        .takingNulls()
        .returns(DataType.arrayOf(DataType.VARCHAR), a -> a.has(0) ? split(a) : null);
    for (Operator comparison : Operator.values()) {
      if (comparison.isComparison()) {
        Library.addInternal(comparison + "_ANY", ANY, ARRAY)
            .takingNulls()
            .returns(DataType.BOOLEAN, a -> a.has(1) ? any(a, comparison) : null);
      }
    }
  }

  private static List<?> join(Arguments a, List<?> first, List<?> second) {
    a.makeRoomForElements((double) first.size() + second.size());
    List<@Nullable Object> both = new ArrayList<>(first);
    both.addAll(second);
    return Collections.unmodifiableList(both);
  }

  /** As in Phoenix, a NULL is added only to an array of values whose width varies. */
  private static @Nullable Object prepend(Arguments a) {
    return a.has(0) || (a.has(1) && VARYING.contains(a.type(1).elementType().kind()))
        ? join(a, Collections.singletonList(a.valueOrNull(0)), a.array(1))
        : a.valueOrNull(1);
  }

  /** As in Phoenix, NULL if nothing is left. */
  private static @Nullable List<?> remove(Arguments a) {
    DataType type = a.type(0).elementType();
    List<?> left = a.array(0).stream()
        .filter(each -> each == null || ValueOrder.compare(each, type, a.value(1), a.type(1)) != 0)
        .toList();
    return left.isEmpty() ? null : left;
  }

  private static List<?> fill(Arguments a) {
    boolean sized = a.has(0) && !a.type(0).storedAsLong();
    int bytes = sized ? StoredForm.toBytes(a.type(0), a.value(0)).length : 0;
    a.makeRoom((double) a.size(1) * (1 + bytes));
    a.makeRoomForElements((double) a.size(1));
    return Collections.nCopies((int) a.size(1), a.valueOrNull(0));
  }

  private static String toText(Arguments a) {
    StringJoiner text = new StringJoiner(a.text(1));
    for (Object element : a.array(0)) {
      if (element != null) {
        text.add(Values.toJoinedText(a.type(0).elementType(), element));
      } else if (a.has(2)) {
        text.add(a.text(2));
      }
      a.makeRoom(text.length());
    }
    return text.toString();
  }

  /** As in Phoenix, no separator splits into characters, and empty parts at the end are dropped. */
  private static List<?> split(Arguments a) {
    String text = a.text(0);
    String separator = a.text(1, "");
    Stream<String> parts = separator.isEmpty()
        ? text.codePoints().mapToObj(Character::toString)
        : a.prepared(1, 2, () -> Pattern.compile(separator, Pattern.LITERAL)).splitAsStream(text);
    List<@Nullable String> elements = new ArrayList<>();
    parts.forEachOrdered(part -> {
      a.makeRoomForElements(elements.size());
      elements.add(a.has(2) && part.equals(a.text(2)) ? null : part);
    });
    return text.isEmpty() ? List.of() : Collections.unmodifiableList(elements);
  }

  /** The OR of comparing the value with each element. */
  private static @Nullable Boolean any(Arguments a, Operator comparison) {
    DataType type = a.type(1).elementType();
    boolean unknown = false;
    for (Object element : a.array(1)) {
      if (element == null || !a.has(0)) {
        unknown = true;
      } else if (comparison.holds(ValueOrder.compare(a.value(0), a.type(0), element, type))) {
        return true;
      }
    }
    return unknown ? null : false;
  }
}
