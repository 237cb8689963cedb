-- AlterEnum
ALTER TYPE "RunKind" ADD VALUE 'SCORE';

-- CreateTable
CREATE TABLE "Scoring" (
    "runId" TEXT NOT NULL,
    "sha256" TEXT NOT NULL,
    "bytes" BIGINT NOT NULL,
    "summary" JSONB NOT NULL,

    CONSTRAINT "Scoring_pkey" PRIMARY KEY ("runId")
);

-- CreateTable
CREATE TABLE "Monitor" (
    "moveId" TEXT NOT NULL,
    "calibrated" JSONB NOT NULL,
    "window" JSONB NOT NULL,
    "departure" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Monitor_pkey" PRIMARY KEY ("moveId")
);

-- CreateTable
CREATE TABLE "Traffic" (
    "moveId" TEXT NOT NULL,
    "period" TEXT NOT NULL,
    "start" TIMESTAMPTZ(3) NOT NULL,
    "tally" JSONB NOT NULL,

    CONSTRAINT "Traffic_pkey" PRIMARY KEY ("moveId","period","start")
);

-- AddForeignKey
ALTER TABLE "Scoring" ADD CONSTRAINT "Scoring_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Monitor" ADD CONSTRAINT "Monitor_moveId_fkey" FOREIGN KEY ("moveId") REFERENCES "AliasMove"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Traffic" ADD CONSTRAINT "Traffic_moveId_fkey" FOREIGN KEY ("moveId") REFERENCES "Monitor"("moveId") ON DELETE RESTRICT ON UPDATE CASCADE;
