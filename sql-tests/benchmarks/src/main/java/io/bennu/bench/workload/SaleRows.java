package io.bennu.bench.workload;

import io.bennu.bench.client.Arena;
import io.bennu.bench.client.Draws;
import io.bennu.bench.client.Zipf;
import io.bennu.bench.dialect.Column;
import io.bennu.bench.dialect.Table;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;

/**
 * A retailer's sales, in key order. A few stores, customers, products and countries have most of
 * them, and nine in ten have no refund or coupon.
 */
final class SaleRows {
  private static final int STORES = 300;
  private static final int PRODUCTS = 20_000;
  private static final int SALES_PER_CUSTOMER = 4;
  private static final long START = Instant.parse("2022-01-01T00:00:00Z").toEpochMilli();
  private static final int SECONDS = 3 * 365 * 86_400;

  private static final List<String> CATEGORIES = words("grocery clothing electronics home toys"
      + " books beauty garden sports pets office music tools baby health jewellery car shoes games"
      + " crafts luggage lighting outdoor stationery");
  private static final List<String> CHANNELS = words("web web web web store store app phone");
  private static final List<String> COUNTRIES =
      words("US DE GB FR JP IN BR CA AU ES IT NL SE MX PL CH KR NO ZA NZ");
  private static final List<String> NAMES = words(
      "ada bruno chen dalia emeka farah goran hana ivo"
          + " jun kira luis mei nils omar priya quinn rosa sven tariq uma viktor wanda ximena yusuf zoe");
  private static final List<String> DOMAINS =
      words("example.com example.com example.org mail.example.net shop.example");

  private final int rows;
  private final Draws draws;
  private final Zipf customers;
  private final Zipf products;
  private final Zipf countries;

  SaleRows(int rows, Draws draws) {
    this.rows = rows;
    this.draws = draws;
    customers = new Zipf(rows / SALES_PER_CUSTOMER, draws);
    products = new Zipf(PRODUCTS, draws);
    countries = new Zipf(COUNTRIES.size(), draws);
  }

  static Table table(String name) {
    return new Table(
        Arena.PREFIX + name,
        List.of(
            Column.key("store", "INTEGER"),
            Column.key("sale_id", "BIGINT"),
            new Column("s", "sold_at", "TIMESTAMP"),
            new Column("s", "customer", "BIGINT"),
            new Column("s", "email", "VARCHAR(64)"),
            new Column("s", "country", "VARCHAR(2)"),
            new Column("s", "channel", "VARCHAR(8)"),
            new Column("s", "category", "VARCHAR(16)"),
            new Column("s", "quantity", "INTEGER"),
            new Column("s", "cents", "BIGINT"),
            new Column("s", "price", "DECIMAL(10,2)"),
            new Column("s", "discount", "DECIMAL(4,2)"),
            new Column("s", "refund", "BIGINT"),
            new Column("s", "coupon", "VARCHAR(16)")));
  }

  int rows() {
    return rows;
  }

  /** Never falls as the sale's number rises. The first store has a seventh of the sales. */
  int store(int sale) {
    return (int) (STORES * Math.pow((double) sale / rows, 3));
  }

  /** What was paid. */
  long cents(int sale) {
    return price(sale) * quantity(sale) * (100 - discount(sale)) / 100;
  }

  List<Object> row(int sale) {
    long customer = Draws.mix(customers.rank(sale, 0)) >>> 34;
    return Arrays.asList(
        store(sale),
        (long) sale,
        new Timestamp(START + 1_000L * draws.below(SECONDS, sale, 1)),
        customer,
        pick(NAMES, customer, 2) + "." + customer + "@" + pick(DOMAINS, customer, 3),
        COUNTRIES.get(countries.rank(customer, 4)),
        pick(CHANNELS, sale, 5),
        pick(CATEGORIES, product(sale), 6),
        quantity(sale),
        cents(sale),
        BigDecimal.valueOf(price(sale), 2),
        BigDecimal.valueOf(discount(sale), 2),
        draws.below(10, sale, 7) == 0 ? Long.valueOf(price(sale)) : null,
        draws.below(10, sale, 8) == 0 ? "SAVE" + draws.below(500, sale, 9) : null);
  }

  private int product(int sale) {
    return products.rank(sale, 10);
  }

  /** In cents. Each ends in 9, so a tax never falls on half a cent, where databases differ. */
  private long price(int sale) {
    int product = product(sale);
    return 10L * draws.below(10 << draws.below(10, product, 11), product, 12) + 9;
  }

  private int quantity(int sale) {
    return 1 + Integer.numberOfTrailingZeros(256 + draws.below(256, sale, 13));
  }

  private int discount(int sale) {
    return 5 * Math.max(0, draws.below(16, sale, 14) - 9);
  }

  private String pick(List<String> words, long counter, int stream) {
    return words.get(draws.below(words.size(), counter, stream));
  }

  private static List<String> words(String text) {
    return List.of(text.split(" ", -1));
  }
}
