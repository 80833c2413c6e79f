/** What the server has told of the player's learning and missions, what they are dealing with, and this world's landmarks. */

import type { Dispatch } from "../net/dispatch";
import type { Contents, Greeting, Landmark, Missions, Mood, Progress } from "../protocol/messages.gen";

export class Belongings {
  progress: Progress = { type: "progress", knowledge: 0, scanned: [], blueprints: [] };
  missions: Missions = { type: "missions", active: [], done: [] };
  contents: Contents | null = null;
  greeting: Greeting | null = null;
  mood: Mood | null = null;
  /** By the joined coordinates. */
  readonly landmarks = new Map<string, Landmark>();

  constructor(dispatch: Dispatch) {
    dispatch.on("entered", () => {
      this.contents = null;
      this.landmarks.clear();
    });
    dispatch.on("progress", (progress) => {
      this.progress = progress;
    });
    dispatch.on("missions", (missions) => {
      this.missions = missions;
    });
    dispatch.on("contents", (contents) => {
      this.contents = contents;
    });
    dispatch.on("greeting", (greeting) => {
      this.greeting = greeting;
    });
    dispatch.on("mood", (mood) => {
      this.mood = mood;
    });
    dispatch.on("landmark", (mark) => this.landmarks.set([mark.x, mark.y, mark.z].join(), mark));
    dispatch.on("landmark_gone", ({ x, y, z }) => this.landmarks.delete([x, y, z].join()));
  }
}
