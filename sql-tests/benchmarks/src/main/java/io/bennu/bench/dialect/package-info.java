/**
 * How each database is spoken to and tuned. Start with {@link io.bennu.bench.dialect.Dialect},
 * which is standard SQL; each subclass holds all that differs for one product.
 */
package io.bennu.bench.dialect;
