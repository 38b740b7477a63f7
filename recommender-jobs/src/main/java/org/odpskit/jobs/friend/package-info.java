/** People you may know: strangers ranked by their common friends. {@code FriendPipeline} explains the method. */
package org.odpskit.jobs.friend;
