/**
 * Avatica's protocol, for its own clients. Start with {@link io.bennu.avatica.stock.StockService}.
 *
 * <p>Times are zoneless on both sides of the wire, so the server's zone changes no value. No class
 * that a request names is ever loaded.
 */
package io.bennu.avatica.stock;
