package io.bennu.bundle;

import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/** Uses each kind of lambda and of record component, and gives what came of it. */
public final class LinkedSamples extends AbstractList<String> implements Supplier<List<Object>> {
  @SuppressWarnings("ArrayRecordComponent") // To see that it is compared by identity.
  private record Every(
      boolean z,
      byte b,
      short s,
      char c,
      int i,
      long l,
      float f,
      double d,
      String text,
      int[] array) {}

  private record Empty() {}

  private interface Narrow extends Supplier<String> {
    @Override
    String get();
  }

  private final List<Object> results = new ArrayList<>();

  @Override
  public List<Object> get() {
    records();
    conversions();
    targets();
    return results;
  }

  private void records() {
    List<Object> values = new ArrayList<>(List.of(new Empty(), new Empty(), "other"));
    for (double number : new double[] {0.0, -0.0, Double.NaN, Double.NaN, -1e10}) {
      int whole = (int) number;
      values.add(
          new Every(true, (byte) -1, (short) -2, '\uffff', whole, 1L << 40, 1, number, null, null));
      values.add(
          new Every(false, (byte) 1, (short) 2, 'c', 3, whole, (float) number, 1, "x", null));
    }
    values.forEach(value -> results.add(value.hashCode()));
    int[] shared = {1};
    for (int[] array : List.of(shared, shared, shared.clone())) {
      values.add(new Every(true, (byte) 0, (short) 0, 'c', 0, 0, 0, 0, "", array));
    }
    List<Object> others = new ArrayList<>(values);
    others.add(null);
    for (Object left : values) {
      others.forEach(right -> results.add(left.equals(right)));
    }
  }

  private void conversions() {
    ToLongFunction<Integer> unboxesAndWidens = Long::reverse;
    ToDoubleFunction<Character> widensACharacter = Math::sqrt;
    ToIntFunction<Byte> widensAByte = Integer::reverse;
    IntFunction<Object> boxes = List::of;
    Function<String, Object> boxesAResult = String::length;
    LongSupplier widensAResult = "abc"::length;
    IntSupplier unboxesAGenericResult = List.of(7).iterator()::next;
    BiConsumer<List<Object>, Object> dropsAResult = List::add;
    dropsAResult.accept(results, unboxesAndWidens.applyAsLong(-2));
    results.addAll(List.of(
        widensACharacter.applyAsDouble('\uffff'),
        widensAByte.applyAsInt((byte) -3),
        boxes.apply(1),
        boxesAResult.apply("ab"),
        widensAResult.getAsLong(),
        unboxesAGenericResult.getAsInt()));
    try {
      results.add(unboxesAndWidens.applyAsLong(null));
    } catch (NullPointerException e) {
      results.add("refused");
    }
  }

  private void targets() {
    long wide = results.size();
    double wider = wide / 2.0;
    Supplier<String> captures = () -> wide + " " + wider + secret();
    Supplier<String> isPrivate = this::secret;
    Supplier<String> overridden = super::toString;
    Supplier<String> bridged = (Narrow) this::secret;
    Supplier<String> serializable = (Supplier<String> & Serializable) () -> "kept";
    Supplier<Empty> constructs = Empty::new;
    IntFunction<int[]> makesAnArray = int[]::new;
    BiConsumer<Integer, Integer> isProtected = this::removeRange;
    isProtected.accept(0, 0);
    results.addAll(List.of(
        captures.get(),
        isPrivate.get(),
        overridden.get(),
        bridged.get(),
        serializable.get(),
        serializable instanceof Serializable,
        constructs.get().toString(),
        makesAnArray.apply(2).length));
  }

  private String secret() {
    return "secret";
  }

  @Override
  public String get(int index) {
    return "item";
  }

  @Override
  public int size() {
    return 1;
  }

  @Override
  public String toString() {
    return "own";
  }
}
