/**
 * The HTTP front of the Avatica server and the console. Start with
 * {@link io.bennu.avatica.http.HttpFront}. It accepts sockets, speaks TLS, keeps other sites' pages
 * out and bounds each request's size and time, so that a {@link io.bennu.avatica.http.Handler} sees
 * only whole requests that may be answered.
 */
package io.bennu.avatica.http;
