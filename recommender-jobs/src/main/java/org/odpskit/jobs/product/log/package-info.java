/** Reads the behaviour log and the settings that apply to it. Not an API for other projects. */
package org.odpskit.jobs.product.log;
