/** What the server has told of the player's learning and missions, what they are dealing with, and this world's landmarks. */

import type { Dispatch } from "../net/dispatch";
import type {
  Contents,
  Contracts,
  Greeting,
  Job,
  Landmark,
  Missions,
  Mood,
  Posting,
  Progress,
} from "../protocol/messages.gen";
import { AIR } from "../world/chunk";

/** Of the posted missions. */
export interface Page {
  postings: Posting[];
  /** For the next page; 0 if there is none. */
  before: number;
  refusal?: string;
}

export class Belongings {
  progress: Progress = { type: "progress", knowledge: 0, scanned: [], blueprints: [] };
  missions: Missions = { type: "missions", active: [], done: [] };
  readonly jobs = new Map<string, Job>();
  contracts: Contracts | null = null;
  page: Page | null = null;
  /** How many have come. */
  letters = 0;
  /** In the hull of the ship in use. */
  gaps = 0;
  contents: Contents | null = null;
  greeting: Greeting | null = null;
  mood: Mood | null = null;
  /** By the joined coordinates. */
  readonly landmarks = new Map<string, Landmark>();

  constructor(dispatch: Dispatch) {
    const postings: Posting[] = [];
    dispatch.on("entered", () => {
      [this.contents, this.contracts, this.gaps] = [null, null, 0];
      this.landmarks.clear();
      this.jobs.clear();
    });
    dispatch.on("job", (job) => this.jobs.set(job.key, job));
    dispatch.on("job_gone", ({ key }) => this.jobs.delete(key));
    dispatch.on("contracts", (contracts) => {
      this.contracts = contracts;
    });
    dispatch.on("posting", (posting) => postings.push(posting));
    dispatch.on("browsed", ({ before }) => {
      this.page = { postings: postings.splice(0), before };
    });
    dispatch.on("notice", ({ intent, reason }) => {
      if (intent === "browse") this.page = { postings: [], before: 0, refusal: reason };
    });
    dispatch.on("mail", () => this.letters++);
    dispatch.on("hull", ({ entity, cells }) => {
      if (entity === null) this.gaps = cells.filter((cell) => cell[3] === AIR.block).length;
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
