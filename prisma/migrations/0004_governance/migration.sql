-- CreateEnum
CREATE TYPE "MoveKind" AS ENUM ('SET', 'PROMOTE', 'ROLLBACK', 'REMOVE');

-- CreateEnum
CREATE TYPE "PromotionStatus" AS ENUM ('PENDING', 'BLOCKED', 'PROMOTED', 'REJECTED', 'WITHDRAWN');

-- AlterEnum
ALTER TYPE "RunKind" ADD VALUE 'REPORT';

-- AlterTable
ALTER TABLE "Project" ADD COLUMN     "auditHead" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "auditLength" INTEGER NOT NULL DEFAULT 0;

-- AlterTable
ALTER TABLE "DatasetVersion" ADD COLUMN     "archivedAt" TIMESTAMPTZ(3);

-- AlterTable
ALTER TABLE "Model" ADD COLUMN     "description" TEXT NOT NULL DEFAULT '';

-- AlterTable
ALTER TABLE "ModelVersion" ADD COLUMN     "archivedAt" TIMESTAMPTZ(3),
ADD COLUMN     "description" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "selfReported" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "tags" JSONB NOT NULL DEFAULT '{}',
ALTER COLUMN "datasetVersionId" DROP NOT NULL;

-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "attachmentId" TEXT,
ADD COLUMN     "keyMakerId" TEXT;

-- AlterTable
ALTER TABLE "Evaluation" ADD COLUMN     "groups" INTEGER,
ADD COLUMN     "ladder" JSONB,
ADD COLUMN     "rowsSha256" TEXT,
ALTER COLUMN "datasetVersionId" DROP NOT NULL;

-- AlterTable
ALTER TABLE "AuditEvent" ADD COLUMN     "hash" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "keyId" TEXT,
ADD COLUMN     "sequence" INTEGER NOT NULL DEFAULT 0;

-- AlterTable
ALTER TABLE "User" ADD COLUMN     "isService" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "Alias" (
    "modelId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "versionId" TEXT NOT NULL,

    CONSTRAINT "Alias_pkey" PRIMARY KEY ("modelId","name")
);

-- CreateTable
CREATE TABLE "AliasMove" (
    "id" TEXT NOT NULL,
    "modelId" TEXT NOT NULL,
    "alias" TEXT NOT NULL,
    "kind" "MoveKind" NOT NULL,
    "versionId" TEXT,
    "promotionId" TEXT,
    "reason" TEXT,
    "createdById" TEXT NOT NULL,
    "sequence" INTEGER NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "AliasMove_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Policy" (
    "id" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "alias" TEXT NOT NULL,
    "rules" JSONB,
    "reason" TEXT,
    "createdById" TEXT NOT NULL,
    "sequence" INTEGER NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Policy_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Promotion" (
    "id" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "modelId" TEXT NOT NULL,
    "alias" TEXT NOT NULL,
    "versionId" TEXT,
    "reference" TEXT NOT NULL,
    "status" "PromotionStatus" NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 1,
    "rules" JSONB NOT NULL,
    "holder" TEXT,
    "gates" JSONB NOT NULL,
    "abstentionThreshold" DOUBLE PRECISION,
    "comment" TEXT,
    "override" TEXT,
    "createdById" TEXT NOT NULL,
    "keyMakerId" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "decidedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Promotion_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Review" (
    "id" TEXT NOT NULL,
    "promotionId" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "approves" BOOLEAN NOT NULL,
    "comment" TEXT,
    "createdById" TEXT NOT NULL,
    "keyMakerId" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Review_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Comment" (
    "id" TEXT NOT NULL,
    "versionId" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "createdById" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Comment_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Webhook" (
    "id" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "secret" TEXT NOT NULL,
    "actions" TEXT[],
    "allowPrivate" BOOLEAN NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Webhook_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Delivery" (
    "id" TEXT NOT NULL,
    "webhookId" TEXT NOT NULL,
    "eventId" TEXT NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "error" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "deliveredAt" TIMESTAMPTZ(3),

    CONSTRAINT "Delivery_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ReleasedObject" (
    "sha256" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "releasedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "ReleasedObject_pkey" PRIMARY KEY ("sha256")
);

-- CreateTable
CREATE TABLE "Invitation" (
    "id" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "role" "Role" NOT NULL,
    "hash" TEXT NOT NULL,
    "createdById" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Invitation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ApiKey" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "projectId" TEXT,
    "role" "Role",
    "createdById" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMPTZ(3),
    "revokedAt" TIMESTAMPTZ(3),
    "usedAt" TIMESTAMPTZ(3),

    CONSTRAINT "ApiKey_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SignInAttempts" (
    "subject" TEXT NOT NULL,
    "count" INTEGER NOT NULL,
    "until" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "SignInAttempts_pkey" PRIMARY KEY ("subject")
);

-- CreateTable
CREATE TABLE "_DatasetVersionToPolicy" (
    "A" TEXT NOT NULL,
    "B" TEXT NOT NULL,

    CONSTRAINT "_DatasetVersionToPolicy_AB_pkey" PRIMARY KEY ("A","B")
);

-- CreateIndex
CREATE INDEX "Alias_versionId_idx" ON "Alias"("versionId");

-- CreateIndex
CREATE INDEX "AliasMove_modelId_alias_sequence_idx" ON "AliasMove"("modelId", "alias", "sequence");

-- CreateIndex
CREATE INDEX "AliasMove_versionId_idx" ON "AliasMove"("versionId");

-- CreateIndex
CREATE INDEX "Policy_projectId_alias_model_sequence_idx" ON "Policy"("projectId", "alias", "model", "sequence");

-- CreateIndex
CREATE INDEX "Promotion_modelId_alias_status_idx" ON "Promotion"("modelId", "alias", "status");

-- CreateIndex
CREATE INDEX "Promotion_versionId_idx" ON "Promotion"("versionId");

-- CreateIndex
CREATE UNIQUE INDEX "Promotion_projectId_number_key" ON "Promotion"("projectId", "number");

-- CreateIndex
CREATE INDEX "Review_promotionId_idx" ON "Review"("promotionId");

-- CreateIndex
CREATE INDEX "Comment_versionId_idx" ON "Comment"("versionId");

-- CreateIndex
CREATE INDEX "Webhook_projectId_idx" ON "Webhook"("projectId");

-- CreateIndex
CREATE INDEX "Delivery_webhookId_createdAt_idx" ON "Delivery"("webhookId", "createdAt");

-- CreateIndex
CREATE UNIQUE INDEX "Invitation_hash_key" ON "Invitation"("hash");

-- CreateIndex
CREATE UNIQUE INDEX "Invitation_email_projectId_key" ON "Invitation"("email", "projectId");

-- CreateIndex
CREATE UNIQUE INDEX "ApiKey_hash_key" ON "ApiKey"("hash");

-- CreateIndex
CREATE INDEX "ApiKey_userId_idx" ON "ApiKey"("userId");

-- CreateIndex
CREATE INDEX "_DatasetVersionToPolicy_B_index" ON "_DatasetVersionToPolicy"("B");

-- CreateIndex
CREATE INDEX "ModelVersion_baseId_idx" ON "ModelVersion"("baseId");

-- CreateIndex
CREATE UNIQUE INDEX "Run_attachmentId_key" ON "Run"("attachmentId");

-- CreateIndex
CREATE INDEX "Metric_evaluationId_name_idx" ON "Metric"("evaluationId", "name");

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_attachmentId_fkey" FOREIGN KEY ("attachmentId") REFERENCES "Upload"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Alias" ADD CONSTRAINT "Alias_modelId_fkey" FOREIGN KEY ("modelId") REFERENCES "Model"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Alias" ADD CONSTRAINT "Alias_versionId_fkey" FOREIGN KEY ("versionId") REFERENCES "ModelVersion"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AliasMove" ADD CONSTRAINT "AliasMove_modelId_fkey" FOREIGN KEY ("modelId") REFERENCES "Model"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AliasMove" ADD CONSTRAINT "AliasMove_versionId_fkey" FOREIGN KEY ("versionId") REFERENCES "ModelVersion"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AliasMove" ADD CONSTRAINT "AliasMove_promotionId_fkey" FOREIGN KEY ("promotionId") REFERENCES "Promotion"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Policy" ADD CONSTRAINT "Policy_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Promotion" ADD CONSTRAINT "Promotion_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Promotion" ADD CONSTRAINT "Promotion_modelId_fkey" FOREIGN KEY ("modelId") REFERENCES "Model"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Promotion" ADD CONSTRAINT "Promotion_versionId_fkey" FOREIGN KEY ("versionId") REFERENCES "ModelVersion"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Review" ADD CONSTRAINT "Review_promotionId_fkey" FOREIGN KEY ("promotionId") REFERENCES "Promotion"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Review" ADD CONSTRAINT "Review_createdById_fkey" FOREIGN KEY ("createdById") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Comment" ADD CONSTRAINT "Comment_versionId_fkey" FOREIGN KEY ("versionId") REFERENCES "ModelVersion"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Webhook" ADD CONSTRAINT "Webhook_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Delivery" ADD CONSTRAINT "Delivery_webhookId_fkey" FOREIGN KEY ("webhookId") REFERENCES "Webhook"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Delivery" ADD CONSTRAINT "Delivery_eventId_fkey" FOREIGN KEY ("eventId") REFERENCES "AuditEvent"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Invitation" ADD CONSTRAINT "Invitation_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ApiKey" ADD CONSTRAINT "ApiKey_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ApiKey" ADD CONSTRAINT "ApiKey_createdById_fkey" FOREIGN KEY ("createdById") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ApiKey" ADD CONSTRAINT "ApiKey_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "_DatasetVersionToPolicy" ADD CONSTRAINT "_DatasetVersionToPolicy_A_fkey" FOREIGN KEY ("A") REFERENCES "DatasetVersion"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "_DatasetVersionToPolicy" ADD CONSTRAINT "_DatasetVersionToPolicy_B_fkey" FOREIGN KEY ("B") REFERENCES "Policy"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- Keys keep working, with the access that they had.
INSERT INTO "ApiKey" (id, name, hash, "userId", "createdById", "createdAt", "expiresAt", "revokedAt")
SELECT id, coalesce(name, 'key'), key, "referenceId", "referenceId", "createdAt", "expiresAt",
  CASE WHEN enabled IS FALSE THEN now() END
FROM "Apikey";
DROP TABLE "Apikey";

-- The audit log becomes a chain. Raising the project's count locks its row, so the chain cannot fork.
CREATE FUNCTION chain_event() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  previous text;
BEGIN
  UPDATE "Project" SET "auditLength" = "auditLength" + 1 WHERE id = NEW."projectId"
  RETURNING "auditLength", "auditHead" INTO NEW.sequence, previous;
  IF TG_OP = 'INSERT' THEN
    -- By one clock, and always later than the last, so that each moment has one holder.
    SELECT greatest(date_trunc('milliseconds', clock_timestamp()), max("createdAt") + interval '1 millisecond')
    INTO NEW."createdAt" FROM "AuditEvent" WHERE "projectId" = NEW."projectId";
  END IF;
  NEW.hash := encode(sha256(convert_to(concat_ws(E'\n',
    previous, NEW.sequence, NEW."projectId", NEW."actorId", coalesce(NEW."keyId", ''), NEW.action,
    (extract(epoch FROM NEW."createdAt") * 1000)::bigint, NEW.details, NEW.subject
  ), 'UTF8')), 'hex');
  UPDATE "Project" SET "auditHead" = NEW.hash WHERE id = NEW."projectId";
  RETURN NEW;
END $$;

CREATE TRIGGER chain BEFORE UPDATE ON "AuditEvent" FOR EACH ROW EXECUTE FUNCTION chain_event();
DO $$
DECLARE
  event record;
BEGIN
  FOR event IN SELECT id FROM "AuditEvent" ORDER BY "createdAt", id LOOP
    UPDATE "AuditEvent" SET hash = '' WHERE id = event.id;
  END LOOP;
END $$;
CREATE OR REPLACE TRIGGER chain BEFORE INSERT ON "AuditEvent" FOR EACH ROW EXECUTE FUNCTION chain_event();
CREATE UNIQUE INDEX "AuditEvent_projectId_sequence_key" ON "AuditEvent"("projectId", "sequence");

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "AuditEvent" EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "AliasMove" EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "Policy" EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "Review" EXECUTE FUNCTION refuse_change();
